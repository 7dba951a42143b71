// Keeps work that gputwin never needs out of the release executable's start.
//
// Abseil and libstdc++ name a few functions of libm and libpthread, each of
// which takes longer to load than all of `offload-arch` takes to run, and they
// set up the standard streams. The linker sends those calls here; see BUILD.

#include <dlfcn.h>

#include <csignal>
#include <cstdint>
#include <cstdlib>

namespace {

// Loads the library only if one of its functions is really called.
template <typename Result, typename... Arguments>
Result Forward(const char* library, const char* name, Arguments... arguments) {
  void* handle = dlopen(library, RTLD_LAZY);
  void* function = handle == nullptr ? nullptr : dlsym(handle, name);
  if (function == nullptr) std::abort();
  return reinterpret_cast<Result (*)(Arguments...)>(function)(arguments...);
}

constexpr char kMath[] = "libm.so.6";
constexpr char kThreads[] = "libpthread.so.0";

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names.
extern "C" {

// The constructor and destructor of std::ios_base::Init.
void __wrap__ZNSt8ios_base4InitC1Ev(void*) {}
void __wrap__ZNSt8ios_base4InitD1Ev(void*) {}

// Output is unbuffered, and objects with static storage hold only memory, so
// nothing needs to run at the exit.
int __real_main(int argc, char** argv);
int __wrap_main(int argc, char** argv) { std::_Exit(__real_main(argc, argv)); }
int __wrap___cxa_atexit(void (*)(void*), void*, void*) { return 0; }

// Every growing std::unordered_map calls this with a small positive number.
double __wrap_floor(double x) {
  return x > 0 && x < 0x1p62 ? static_cast<double>(static_cast<int64_t>(x))
                             : Forward<double>(kMath, "floor", x);
}
double __wrap_log2(double x) { return Forward<double>(kMath, "log2", x); }
double __wrap_nan(const char* tag) {
  return Forward<double>(kMath, "nan", tag);
}
float __wrap_nanf(const char* tag) {
  return Forward<float>(kMath, "nanf", tag);
}

int __wrap_pthread_key_create(pthread_key_t* key, void (*destroy)(void*)) {
  return Forward<int>(kThreads, "pthread_key_create", key, destroy);
}
void* __wrap_pthread_getspecific(pthread_key_t key) {
  return Forward<void*>(kThreads, "pthread_getspecific", key);
}
int __wrap_pthread_setspecific(pthread_key_t key, const void* value) {
  return Forward<int>(kThreads, "pthread_setspecific", key, value);
}
int __wrap_pthread_sigmask(int how, const sigset_t* set, sigset_t* old) {
  return Forward<int>(kThreads, "pthread_sigmask", how, set, old);
}

}  // extern "C"
// NOLINTEND(bugprone-reserved-identifier)
