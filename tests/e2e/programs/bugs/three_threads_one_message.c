// The sender has ended by the time that both receivers free its message.
// error: double-free count=1 size=100
// says: sender
// says: logger
// says: archiver
#include "support.h"

static void* send_message(void* unused) {
  name_thread("sender");
  return malloc(100);  // @alloc in=send_message on=sender
}

static void* log_message(void* message) {
  name_thread("logger");
  free(message);  // @free in=log_message on=logger
  return NULL;
}

static void* archive_message(void* message) {
  name_thread("archiver");
  free(message);  // @bad-free in=archive_message on=archiver
  return NULL;
}

int main(void) {
  void* message = in_thread(send_message, NULL);
  in_thread(log_message, message);
  in_thread(archive_message, message);
}
