// The Qt example in a real window with real clicks, and the tree model under Qt's own tester.
#include "check.h"

#define main exampleMain
#include "../examples/qt_editor.cpp"
#undef main

#include <QAbstractItemModelTester>
#include <QTest>

namespace {

void until(const std::function<bool()> &condition) { EXPECT(QTest::qWaitFor(condition, 60000)); }

void xdotool(const QString &command) { EXPECT(QProcess::execute("xdotool", command.split(' ')) == 0); }

void moveTo(const QWidget *widget, pleach::Vec2 pixel, const QString &then = "") {
    const QPoint at = widget->mapToGlobal(QPointF(pixel.x, pixel.y).toPoint());
    xdotool(QString("mousemove %1 %2 %3").arg(at.x()).arg(at.y()).arg(then).trimmed());
}

void clicksSelectABoltDragItAndUndo(pleach::Document document, const QString &name, PleachSide side, size_t count) {
    Editor editor(document, name);
    auto *widget = editor.findChild<pleach::ViewWidget *>();
    auto *outliner = editor.findChild<QTreeView *>();
    QObject::connect(widget, &pleach::ViewWidget::failed, [] { EXPECT(false); });
    editor.show();
    EXPECT(QTest::qWaitForWindowExposed(&editor));
    xdotool(QString("windowfocus %1").arg(editor.winId()));
    pleach::View &view = widget->view();
    const auto isAtRest = [&] { return !view.needs().frame && !view.needs().tick; };
    until([&] { return editor.isActiveWindow() && isAtRest(); });
    view.look_from(side);
    until(isAtRest);

    std::vector<pleach::Instance> bolts;
    std::vector<pleach::Vec3> before;
    pleach::Instance bolt = 0;
    pleach::Vec2 pixel{};
    for (const auto part : document.parts(document.root())) {
        if (QString::fromStdString(document.node_name(document.info(part).node)).toLower() != "bolt") continue;
        bolts.push_back(part);
        before.push_back(place_of(document.get(), part));
        const auto [min, max] = document.bounds(part);
        const auto middle = *view.project({(min.x + max.x) / 2, (min.y + max.y) / 2, (min.z + max.z) / 2});
        if (!bolt && view.pick(middle)->element.instance == part) std::tie(bolt, pixel) = std::pair(part, middle);
    }
    const auto moved = [&] {
        std::vector<pleach::Instance> all;
        for (size_t index = 0; index < bolts.size(); ++index) {
            const auto [x, y, z] = place_of(document.get(), bolts[index]);
            if (std::hypot(x - before[index].x, y - before[index].y, z - before[index].z) > 1e-9) all.push_back(bolts[index]);
        }
        return all;
    };
    EXPECT(bolts.size() == count && bolt);

    const auto *model = static_cast<pleach::TreeModel *>(outliner->model());
    const auto isInOutliner = [&] { return outliner->selectionModel()->selectedIndexes() == QModelIndexList{model->indexOf(bolt)}; };
    moveTo(widget, pixel, "click 1");
    until([&] { return document.selected() == std::vector{bolt} && isInOutliner() && isAtRest(); });
    const auto [x, y] = *view.project(place_of(document.get(), bolt));
    moveTo(widget, {x + 60, y}, "mousedown 1");
    moveTo(widget, {x + 80, y});
    moveTo(widget, {x + 110, y}, "mouseup 1");
    until([&] { return editor.isWindowModified() && isInOutliner() && isAtRest(); });
    EXPECT(moved() == std::vector{bolt} && fabs(view.project(place_of(document.get(), bolt))->x - x - 50) < 1.5);
    if (const QString folder = qEnvironmentVariable("PLEACH_SCREENSHOTS"); !folder.isEmpty()) {
        EXPECT(editor.grab().save(folder + "/qt-" + name + ".png"));
    }
    xdotool("key ctrl+z");
    until([&] { return !editor.isWindowModified(); });
    EXPECT(moved().empty());

    const QModelIndex first = model->index(0, 0);
    outliner->scrollTo(first);
    const QPoint row = outliner->visualRect(first).center();
    moveTo(outliner->viewport(), {double(row.x()), double(row.y())}, "click 1");
    until([&] { return document.selected() == std::vector{model->instanceOf(first)}; });
    EXPECT(editor.close());
    QCoreApplication::processEvents();
}

void theTreeFollowsTheDocument() {
    auto car = pleach::Document::sample();
    pleach::TreeModel model(car);
    QAbstractItemModelTester tester(&model, QAbstractItemModelTester::FailureReportingMode::Fatal);
    const auto *selection = new pleach::SelectionModel(&model);
    const auto bolt = car.find(BOLT);
    const QPersistentModelIndex index = model.indexOf(bolt);
    EXPECT(index.data() == "Bolt" && index.parent().data() == "Right wheel" && model.rowCount() == 3);

    EXPECT(model.setData(index, "Größe <b>") && model.setData(index, Qt::Unchecked, Qt::CheckStateRole));
    car.transaction("Move", [&](pleach::Edit &edit) { edit.reparent({bolt}, car.root()); });
    car.select({bolt});
    QCoreApplication::processEvents();
    EXPECT(index.data() == "Größe <b>" && index.row() == 3 && !index.parent().isValid() && !car.info(bolt).is_visible);
    EXPECT(selection->isSelected(index) && car.undo_name(1) == "Hide" && car.name(car.find("/Rear axle/Right wheel/Bolt[2]")) == "Bolt");

    car.transaction("Delete", [&](pleach::Edit &edit) { edit.remove({bolt}); });
    EXPECT(!index.data().isValid());
    QCoreApplication::processEvents();
    EXPECT(!index.isValid() && model.rowCount() == 3 && !selection->hasSelection());
    car.undo();
    QCoreApplication::processEvents();
    EXPECT(selection->selectedIndexes() == QModelIndexList{model.indexOf(bolt)} && car.selected() == std::vector{bolt});
    car.close();
    EXPECT(!model.index(0, 0).data().isValid());
}

void theWidgetSurvivesAFailingToolAndANewParent() {
    struct Thrower : pleach::Tool {
        void draw(pleach::Canvas, const pleach::Changes &) override { throw std::runtime_error("as the test wants"); }
    };
    QWidget window;
    auto *widget = new pleach::ViewWidget(pleach::Document::sample());
    QString failure;
    QObject::connect(widget, &pleach::ViewWidget::failed, [&](const QString &message) { failure = message; });
    const auto tool = widget->view().add_tool(std::make_shared<Thrower>());
    widget->show();
    until([&] { return failure == "as the test wants"; });
    widget->view().remove_tool(tool);
    widget->view().set_background({0, 0, 1, 1});
    (new QHBoxLayout(&window))->addWidget(widget);
    window.resize(400, 300);
    window.show();
    until([&] { return widget->grabFramebuffer().pixel(2, 2) == 0xff0000ff; });
}

} // namespace

int main(int argc, char **argv) {
    QApplication application(argc, argv);
    application.setQuitOnLastWindowClosed(false);
    theTreeFollowsTheDocument();
    theWidgetSurvivesAFailingToolAndANewParent();
    clicksSelectABoltDragItAndUndo(pleach::Document::sample(), "car", PLEACH_SIDE_FRONT, 20);
    if (const QString models = qEnvironmentVariable("PLEACH_MODELS"); models.isEmpty()) {
        qWarning("PLEACH_MODELS does not name the folder with as1-oc-214.stp, so that model is NOT TESTED");
    } else {
        QDirIterator found(models, {"as1-oc-214.stp"}, QDir::Files, QDirIterator::Subdirectories);
        clicksSelectABoltDragItAndUndo(pleach::Document::open(found.next().toStdString()), "as1", PLEACH_SIDE_TOP, 6);
    }
    EXPECT(pleach_live_objects() == 0);
}
