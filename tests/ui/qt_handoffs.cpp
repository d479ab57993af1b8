// A distribution's Qt is not built for TSan, which therefore cannot see the locks by which Qt hands work from one
// thread to another. These functions take the place of Qt's own, and tell it of each hand-off. All count as one lock,
// so TSan still reports two accesses that have no hand-off between them.

#include <QCoreApplication>
#include <QThreadPool>

#include <dlfcn.h>

// NOLINTBEGIN(readability-identifier-naming): TSan's names
extern "C" void __tsan_acquire(void* address);
extern "C" void __tsan_release(void* address);
// NOLINTEND(readability-identifier-naming)

namespace {

void handOff() {
    static char lock = 0;
    __tsan_acquire(&lock);
    __tsan_release(&lock);
}

struct BetweenHandOffs {
    BetweenHandOffs() { handOff(); }
    ~BetweenHandOffs() { handOff(); }
};

template <class Returned = void, class... Arguments> Returned callQt(const char* mangledName, Arguments... arguments) {
    const BetweenHandOffs around;
    return reinterpret_cast<Returned (*)(Arguments...)>(dlsym(RTLD_NEXT, mangledName))(std::move(arguments)...);
}

const bool kSeesEvents = QInternal::registerCallback(QInternal::EventNotifyCallback, [](void**) {
    handOff();
    return false;
});

} // namespace

void QThreadPool::start(QRunnable* runnable, int priority) {
    QRunnable* announced = QRunnable::create([runnable] {
        const BetweenHandOffs around;
        const bool isOwned = runnable->autoDelete();
        runnable->run();
        if (isOwned) delete runnable;
    });
    callQt("_ZN11QThreadPool5startEP9QRunnablei", this, announced, priority);
}

void QThreadPool::start(std::function<void()> work, int priority) {
    start(QRunnable::create(std::move(work)), priority);
}

bool QThreadPool::waitForDone(int milliseconds) {
    return callQt<bool>("_ZN11QThreadPool11waitForDoneEi", this, milliseconds);
}

bool QMetaObject::invokeMethodImpl(QObject* object, QtPrivate::QSlotObjectBase* slot, Qt::ConnectionType type,
                                   void* returned) {
    return callQt<bool>(
        "_ZN11QMetaObject16invokeMethodImplEP7QObjectPN9QtPrivate15QSlotObjectBaseEN2Qt14ConnectionTypeEPv", object,
        slot, type, returned);
}
