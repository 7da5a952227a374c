#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static int sum_squares(int count) {
  int* block = calloc(count, sizeof *block);
  int sum = 0;
  for (int index = 0; index < count; ++index) sum += block[index] = index * index;
  free(block);
  return sum;
}

static void* work(void* unused) {
  const int count = 10;
  printf("sum %d\n", sum_squares(count));
  return unused;
}

int main(void) {
  pthread_t thread = 0;
  pthread_create(&thread, NULL, work, NULL);
  pthread_join(thread, NULL);
  return 5;
}
