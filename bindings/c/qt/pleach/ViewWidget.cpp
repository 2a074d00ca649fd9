#include "ViewWidget.hpp"

#include <QGuiApplication>
#include <QMouseEvent>
#include <QOpenGLContext>

namespace pleach {

namespace {

constexpr int tickMilliseconds = 16;
constexpr double eighthsOfADegreePerNotch = 120;

Vec2 pixelOf(const QSinglePointEvent *event) { return {event->position().x(), event->position().y()}; }

quint32 codeOf(const QKeyEvent *event) { return event->nativeScanCode() ? event->nativeScanCode() : event->key(); }

// An event of a modifier key itself has the state from before it on some systems.
PleachModifiers modifiersOf(const QInputEvent *event) {
    const auto *key = dynamic_cast<const QKeyEvent *>(event);
    const auto isHeld = [&](Qt::KeyboardModifier flag, Qt::Key own) {
        return key && key->key() == own ? event->type() == QEvent::KeyPress : event->modifiers().testFlag(flag);
    };
    return {isHeld(Qt::ShiftModifier, Qt::Key_Shift), isHeld(Qt::ControlModifier, Qt::Key_Control),
            isHeld(Qt::AltModifier, Qt::Key_Alt), isHeld(Qt::MetaModifier, Qt::Key_Meta)};
}

} // namespace

ViewWidget::ViewWidget(Document document, QWidget *parent) : QOpenGLWidget(parent), view_(std::move(document)) {
    auto wanted = QSurfaceFormat::defaultFormat();
    if (wanted.renderableType() != QSurfaceFormat::OpenGLES && wanted.version() < qMakePair(3, 3)) {
        wanted.setVersion(3, 3);
        wanted.setProfile(QSurfaceFormat::CoreProfile);
    }
    setFormat(wanted);
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setContextMenuPolicy(Qt::PreventContextMenu);
    setAccessibleName(tr("3D view"));
    timer_.setSingleShot(true);
    connect(&timer_, &QTimer::timeout, this, &ViewWidget::tick);
    view_.set_waker([this] { QMetaObject::invokeMethod(&timer_, [this] { timer_.start(0); }); });
    subscription_ = view_.document().subscribe(
        [this](const Changes &) { QMetaObject::invokeMethod(this, &ViewWidget::changed, Qt::QueuedConnection); });
}

ViewWidget::~ViewWidget() {
    if (context()) context()->disconnect(this);
    freeRenderer();
}

void ViewWidget::initializeGL() {
    // A widget gets a new context when it moves to another window.
    connect(context(), &QOpenGLContext::aboutToBeDestroyed, this, &ViewWidget::freeRenderer, Qt::DirectConnection);
    reporting([this] { renderer_ = Renderer::opengl([this](const char *name) { return context()->getProcAddress(name); }); });
}

void ViewWidget::paintGL() {
    reporting([this] {
        const QSize pixels = (size() * devicePixelRatioF()).expandedTo({1, 1});
        if (pixels != pixels_ || devicePixelRatioF() != ratio_) {
            view_.resize(pixels.width(), pixels.height(), devicePixelRatioF());
            if (ratio_ == 0) view_.fit();
            pixels_ = pixels;
            ratio_ = devicePixelRatioF();
        }
        if (!renderer_) return;
        if (!hasDrawn_ || view_.needs().frame) renderer_->draw(view_);
        hasDrawn_ = true;
        renderer_->show_in(defaultFramebufferObject(), {0, 0, pixels.width(), pixels.height()});
        if (const auto needs = view_.needs(); needs.tick || needs.frame) timer_.start(0);
    });
}

void ViewWidget::mousePressEvent(QMouseEvent *event) { press(event, PLEACH_POINTER_ACTION_DOWN); }

void ViewWidget::mouseReleaseEvent(QMouseEvent *event) { press(event, PLEACH_POINTER_ACTION_UP); }

void ViewWidget::mouseMoveEvent(QMouseEvent *event) {
    input(event, [&] { view_.pointer(PLEACH_POINTER_ACTION_MOVE, pixelOf(event)); });
}

void ViewWidget::wheelEvent(QWheelEvent *event) {
    input(event, [&] {
        view_.pointer(PLEACH_POINTER_ACTION_MOVE, pixelOf(event));
        view_.wheel({event->angleDelta().x() / eighthsOfADegreePerNotch, event->angleDelta().y() / eighthsOfADegreePerNotch});
    });
}

void ViewWidget::leaveEvent(QEvent *) {
    input(nullptr, [&] { view_.pointer(PLEACH_POINTER_ACTION_LEAVE, {}); });
}

void ViewWidget::keyPressEvent(QKeyEvent *event) {
    if (event->isAutoRepeat()) return;
    heldKeys_[codeOf(event)] = event->key();
    input(event, [&] {
        check(pleach_view_qt_key(view_.get(), event->key(), true));
        // A dialog gets Esc when there is nothing to cancel.
        const bool isIdle = !QGuiApplication::mouseButtons() && view_.document().selection().empty();
        event->setAccepted(event->key() != Qt::Key_Escape || !isIdle);
    });
}

void ViewWidget::keyReleaseEvent(QKeyEvent *event) {
    if (event->isAutoRepeat()) return;
    input(event, [&] { check(pleach_view_qt_key(view_.get(), heldKeys_.take(codeOf(event)), false)); });
}

void ViewWidget::focusOutEvent(QFocusEvent *) {
    input(nullptr, [&] { view_.focus_lost(); });
}

// No exception may pass through Qt.
void ViewWidget::reporting(const std::function<void()> &call) {
    QString message = tr("a tool has thrown an exception");
    try {
        return call();
    } catch (const Error &error) {
        // A widget may outlive its document for a moment.
        if (PleachNeeds needs; pleach_view_needs(view_.get(), &needs) == PLEACH_STATUS_CLOSED) return;
        message = QString::fromUtf8(error.what());
    } catch (const std::exception &error) {
        message = QString::fromUtf8(error.what());
    } catch (...) {
    }
    qWarning("pleach: %s", qUtf8Printable(message));
    Q_EMIT failed(message);
}

void ViewWidget::input(const QInputEvent *event, const std::function<void()> &push) {
    reporting([&] {
        if (event) view_.set_modifiers(modifiersOf(event));
        push();
    });
}

void ViewWidget::press(const QMouseEvent *event, PleachPointerAction action) {
    input(event, [&] {
        if (event->button() == Qt::LeftButton) view_.pointer(action, pixelOf(event), PLEACH_BUTTON_LEFT);
        if (event->button() == Qt::MiddleButton) view_.pointer(action, pixelOf(event), PLEACH_BUTTON_MIDDLE);
        if (event->button() == Qt::RightButton) view_.pointer(action, pixelOf(event), PLEACH_BUTTON_RIGHT);
    });
}

void ViewWidget::tick() {
    reporting([this] { view_.tick(); });
    reporting([this] {
        if (const auto needs = view_.needs(); needs.frame) {
            update();
        } else if (needs.tick) {
            timer_.start(tickMilliseconds);
        }
    });
}

void ViewWidget::freeRenderer() {
    makeCurrent();
    renderer_.reset();
    hasDrawn_ = false;
    doneCurrent();
}

} // namespace pleach
