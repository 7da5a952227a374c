// Runs a model on two threads. The faulty form then gives a block back to the session's arena twice.
// usage: onnx_inference MODEL correct|faulty
#if __has_include(<onnxruntime_c_api.h>)  // it is not installed where the code is only checked
#include <onnxruntime_c_api.h>
#include <pthread.h>
#include <stdio.h>

static const OrtApi* api;
static OrtSession* session;
static OrtAllocator* arena;

static void check(OrtStatus* status) {
  if (status == NULL) return;
  fprintf(stderr, "%s\n", api->GetErrorMessage(status));
  exit(1);
}

static void infer(int64_t side) {
  const int64_t shape[] = {side, side};
  OrtValue* input = NULL;
  OrtValue* output = NULL;
  float* values = NULL;
  check(api->CreateTensorAsOrtValue(arena, shape, 2, ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT, &input));
  check(api->GetTensorMutableData(input, (void**)&values));
  for (int64_t index = 0; index < side * side; ++index) values[index] = 1;
  check(api->Run(session, NULL, (const char*[]){"x"}, (const OrtValue*[]){input}, 1, (const char*[]){"y"}, 1,
                 &output));
  check(api->GetTensorMutableData(output, (void**)&values));
  if (values[0] != (float)(side + 1)) abort();
  api->ReleaseValue(output);
  api->ReleaseValue(input);
}

static void* serve(void* unused) {
  for (int request = 0; request < 100; ++request) infer(8 + request % 50);
  return unused;
}

static void free_twice(void) {
  void* block = NULL;
  check(api->AllocatorAlloc(arena, 1000, &block));
  check(api->AllocatorFree(arena, block));
  check(api->AllocatorFree(arena, block));
}

int main(int count, char** arguments) {
  if (count != 3) return 2;
  OrtEnv* environment = NULL;
  OrtSessionOptions* options = NULL;
  OrtMemoryInfo* memory = NULL;
  api = OrtGetApiBase()->GetApi(ORT_API_VERSION);
  check(api->CreateEnv(ORT_LOGGING_LEVEL_ERROR, "test", &environment));
  check(api->CreateSessionOptions(&options));
  check(api->CreateSession(environment, arguments[1], options, &session));
  check(api->CreateCpuMemoryInfo(OrtArenaAllocator, OrtMemTypeDefault, &memory));
  check(api->CreateAllocator(session, memory, &arena));

  pthread_t other;
  pthread_create(&other, NULL, serve, NULL);
  serve(NULL);
  pthread_join(other, NULL);
  if (strcmp(arguments[2], "faulty") == 0) free_twice();

  api->ReleaseAllocator(arena);
  api->ReleaseMemoryInfo(memory);
  api->ReleaseSession(session);
  api->ReleaseSessionOptions(options);
  api->ReleaseEnv(environment);
}
#endif
