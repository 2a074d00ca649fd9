// A Qt application with a viewport, an outliner, gizmos, undo, saving and crash recovery. It opens the file that it is given.
#include <pleach/TreeModel.hpp>
#include <pleach/ViewWidget.hpp>

#include <QtWidgets>

class Editor : public QMainWindow {
public:
    Editor(pleach::Document opened, const QString &file) : document(std::move(opened)), viewport(new pleach::ViewWidget(document)) {
        auto *model = new pleach::TreeModel(document, this);
        auto *outliner = new QTreeView;
        outliner->setModel(model);
        outliner->setSelectionModel(new pleach::SelectionModel(model));
        outliner->setSelectionMode(QTreeView::ExtendedSelection);
        outliner->setHeaderHidden(true);
        outliner->setAccessibleName("Parts");
        auto *splitter = new QSplitter;
        splitter->addWidget(outliner);
        splitter->addWidget(viewport);
        splitter->setSizes({250, 850});
        setCentralWidget(splitter);

        addCommand("Save", QKeySequence::Save, [this] { save(); });
        undo = addCommand("Undo", QKeySequence::Undo, [this] { document.undo(); });
        redo = addCommand("Redo", QKeySequence::Redo, [this] { document.redo(); });
        addCommand("Delete", QKeySequence::Delete, [this] {
            document.transaction("Delete", [&](pleach::Edit &edit) { edit.remove(document.selected()); });
        });
        toolbar->addSeparator();
        addGizmo("Move", Qt::Key_G, PLEACH_GIZMO_TRANSLATE)->trigger();
        addGizmo("Rotate", Qt::Key_R, PLEACH_GIZMO_ROTATE);

        connect(viewport, &pleach::ViewWidget::changed, this, &Editor::showState);
        connect(viewport, &pleach::ViewWidget::failed, this, &Editor::report);
        connect(model, &pleach::TreeModel::failed, this, &Editor::report);
        setWindowFilePath(file);
        showState();
        report(QString::fromStdString(document.warnings()));
        resize(1100, 700);
        viewport->setFocus();
    }

protected:
    void closeEvent(QCloseEvent *event) override {
        using Box = QMessageBox;
        attempt([&] {
            event->ignore();
            const auto answer = !document.info().is_modified
                ? Box::Discard : Box::question(this, "Close", "Save the changes?", Box::Save | Box::Discard | Box::Cancel);
            if (answer == Box::Discard || (answer == Box::Save && save())) {
                document.close();
                event->accept();
            }
        });
    }

private:
    QAction *addCommand(const QString &name, const QKeySequence &key, const std::function<void()> &command) {
        QAction *action = toolbar->addAction(name, this, [this, command] { attempt(command); });
        action->setShortcut(key);
        return action;
    }

    QAction *addGizmo(const QString &name, Qt::Key key, PleachGizmo kind) {
        QAction *action = gizmos.addAction(addCommand(name, key, [this, kind] { viewport->view().set_gizmo(kind); }));
        action->setCheckable(true);
        return action;
    }

    bool save() {
        if (document.info().has_file) {
            document.save();
        } else {
            QFileDialog dialog(this, "Save", QFileInfo(windowFilePath()).completeBaseName(), "Documents (*.pleach)");
            dialog.setAcceptMode(QFileDialog::AcceptSave);
            dialog.setDefaultSuffix("pleach");
            if (!dialog.exec()) return false;
            document.save_as(dialog.selectedFiles().first().toStdString());
            setWindowFilePath(dialog.selectedFiles().first());
        }
        showState();
        return true;
    }

    void showState() {
        attempt([this] {
            const auto info = document.info();
            undo->setEnabled(info.undo_steps > 0);
            redo->setEnabled(info.redo_steps > 0);
            const auto selected = document.selected();
            const QString path = selected.size() == 1 ? QString::fromStdString(": " + document.path(selected[0])) : "";
            setWindowTitle(QFileInfo(windowFilePath()).fileName() + "[*]" + path);
            setWindowModified(info.is_modified);
        });
    }

    void attempt(const std::function<void()> &command) {
        try {
            command();
        } catch (const pleach::Error &error) {
            report(error.what());
        }
    }

    void report(const QString &message) { statusBar()->showMessage(message, 10000); }

    pleach::Document document;
    pleach::ViewWidget *viewport;
    QToolBar *toolbar = addToolBar("Tools");
    QActionGroup gizmos{this};
    QAction *undo = nullptr, *redo = nullptr;
};

static pleach::Document openOrRecover(const QString &file) {
    PleachOpenOptions options{};
    try {
        return pleach::Document::open(file.toStdString());
    } catch (const pleach::Error &error) {
        if (error.status() != PLEACH_STATUS_UNSAVED_WORK) throw;
        using Box = QMessageBox;
        const auto answer = Box::question(nullptr, "Recover", "Open the work that was never saved?", Box::Open | Box::Discard | Box::Cancel);
        options.recover = answer == Box::Open ? PLEACH_RECOVER_YES : answer == Box::Discard ? PLEACH_RECOVER_NO : PLEACH_RECOVER_ASK;
    }
    return pleach::Document::open(file.toStdString(), options);
}

int main(int argc, char **argv) {
    QApplication application(argc, argv);
    try {
        const QString file = application.arguments().value(1);
        Editor editor(file.isEmpty() ? pleach::Document::sample() : openOrRecover(file), file.isEmpty() ? "Sample car" : file);
        editor.show();
        return application.exec();
    } catch (const pleach::Error &error) {
        qCritical("%s", error.what());
        return 1;
    }
}
