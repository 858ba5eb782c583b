// Threads that contend for a mutex in every way, correctly.

#include <pthread.h>
#include <sched.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t never = PTHREAD_COND_INITIALIZER;
static int waiting;

static void* contend(void* unused) {
  for (int i = 0; i < 20000; ++i) {
    if (i % 2 == 0) {
      pthread_mutex_lock(&mutex);
    } else {
      while (pthread_mutex_trylock(&mutex) != 0) sched_yield();
    }
    if (i % 100 == 0) pthread_cond_timedwait(&never, &mutex, &(struct timespec){0});
    pthread_mutex_unlock(&mutex);
  }
  return NULL;
}

static void unlock(void* unused) { pthread_mutex_unlock(&mutex); }

static void* wait_for_ever(void* unused) {
  pthread_mutex_lock(&mutex);
  pthread_cleanup_push(unlock, NULL);
  while (!waiting) pthread_cond_wait(&never, &mutex);
  pthread_cleanup_pop(1);
  return NULL;
}

int main(int argc, char** argv) {
  pthread_t threads[6];
  for (int i = 0; i < 6; ++i)
    pthread_create(&threads[i], NULL, i < 2 ? wait_for_ever : contend, NULL);
  for (int i = 2; i < 6; ++i) pthread_join(threads[i], NULL);
  pthread_cancel(threads[0]);
  pthread_join(threads[0], NULL);
  if (argc > 1) {
    pthread_mutex_lock(&mutex);
    pthread_mutex_unlock(&mutex);
    pthread_mutex_unlock(&mutex);  // twice
  }
}
