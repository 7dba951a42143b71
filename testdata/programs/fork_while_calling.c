// Forks while one thread keeps calling the CUDA driver and another is stuck in
// cuDeviceGetName. Every child must get its own answer.

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

static int (*get_count)(int*);
static int (*get_name)(char*, int, int);

static void* KeepCounting(void* unused) {
  for (int count = 0;;) get_count(&count);
  return unused;
}

static void* AskForName(void* unused) {
  char name[256];
  get_name(name, sizeof name, 0);
  return unused;
}

int main(void) {
  void* cuda = dlopen("libcuda.so.1", RTLD_NOW);
  get_count = (int (*)(int*))dlsym(cuda, "cuDeviceGetCount");
  get_name = (int (*)(char*, int, int))dlsym(cuda, "cuDeviceGetName");
  ((int (*)(unsigned))dlsym(cuda, "cuInit"))(0);
  pthread_t thread;
  pthread_create(&thread, NULL, KeepCounting, NULL);
  pthread_create(&thread, NULL, AskForName, NULL);
  int answered = 0;
  for (int status = 0; status == 0 && answered < 100; answered += status == 0) {
    if (fork() == 0) {
      alarm(30);
      int count = 0;
      _exit(get_count(&count) != 0 || count != 2);
    }
    wait(&status);
  }
  printf("%d children answered\n", answered);
  return 0;
}
