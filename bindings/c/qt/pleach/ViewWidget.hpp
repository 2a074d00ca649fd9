#pragma once

#include <pleach/pleach.hpp>

#include <QHash>
#include <QInputEvent>
#include <QOpenGLWidget>
#include <QTimer>

namespace pleach {

// Shows a document, and hands the mouse and the keys to its view. It draws only when something has changed.
class ViewWidget : public QOpenGLWidget {
    Q_OBJECT

public:
    explicit ViewWidget(Document document, QWidget *parent = nullptr);
    ~ViewWidget() override;

    // The view, for its camera, its overlays and its tools.
    View &view() { return view_; }

Q_SIGNALS:
    // The document or its selection has changed. This comes from the event loop, so a slot may edit.
    void changed();
    // The view, a tool or the renderer has failed. The message also goes to qWarning().
    void failed(const QString &message);

protected:
    void initializeGL() override;
    void paintGL() override;
    void mousePressEvent(QMouseEvent *event) override;
    void mouseReleaseEvent(QMouseEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;
    void wheelEvent(QWheelEvent *event) override;
    void leaveEvent(QEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;
    void keyReleaseEvent(QKeyEvent *event) override;
    void focusOutEvent(QFocusEvent *event) override;

private:
    void reporting(const std::function<void()> &call);
    void input(const QInputEvent *event, const std::function<void()> &push);
    void press(const QMouseEvent *event, PleachPointerAction action);
    void tick();
    void freeRenderer();

    View view_;
    std::optional<Renderer> renderer_;
    QTimer timer_;
    // Qt's name for each held key, by its scan code, since Shift may change that name before the release.
    QHash<quint32, int> heldKeys_;
    QSize pixels_;
    qreal ratio_ = 0;
    bool hasDrawn_ = false;
    Subscription subscription_;
};

} // namespace pleach
