// Stands in for HIP, hiprtc and rocBLAS, computing on the CPU. The real headers check its signatures.
// HIP_FAULT names the faults to have. With HIP_CURE, an override of that value ends them.
#define _GNU_SOURCE
#define __HIP_PLATFORM_AMD__
#include <stdbool.h>
#include <hip/hip_runtime_api.h>
#include <hip/hiprtc.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *variable(const char *name, const char *otherwise) {
  return getenv(name) ? getenv(name) : otherwise;
}

static bool fault(const char *name) {
  return strstr(variable("HIP_FAULT", ""), name) &&
         strcmp(variable("HSA_OVERRIDE_GFX_VERSION", "unset"), variable("HIP_CURE", "none"));
}

static void note(const char *format, long number, const char *text) {
  FILE *file = fopen("notes", "a");
  fprintf(file, format, number, text);
  fclose(file);
}

// Timed work only moves a clock, by 100 TFLOPS, 1000 GB/s in memory, 25 GB/s to the GPU and 20 from it.
// HIP_SLOW=DEVICE:WORK:FACTOR slows one of matmul, memory, to and from, and with :once only the first time.
void spend(const char *work, double seconds);

#ifdef RUNTIME
static int selected;
static double clock_seconds;
static bool slowed, recovered;
static char *pinned;

void spend(const char *work, double seconds) {
  int device;
  char name[16], once[8] = "";
  double factor;
  bool slow = sscanf(variable("HIP_SLOW", ""), "%d:%15[a-z]:%lf:%7s", &device, name, &factor, once) >= 3 &&
              device == selected && !strcmp(name, work) && !(*once && recovered);
  slowed |= slow;
  clock_seconds += slow ? seconds * factor : seconds;
}
hipError_t hipEventCreate(hipEvent_t *event) {
  note("timed %ld %s\n", selected, variable("HSA_OVERRIDE_GFX_VERSION", "plain"));
  // A job starts meanwhile.
  if (getenv("HIP_JOB")) rename(variable("HIP_JOB", ""), variable("HIP_JOB_AT", ""));
  *event = malloc(sizeof(double));
  return hipSuccess;
}
hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream) {
  *(double *)event = fault("no-clock") ? 0 : clock_seconds;
  return stream ? hipErrorInvalidValue : hipSuccess;
}
hipError_t hipEventSynchronize(hipEvent_t event) { return hipSuccess; }
hipError_t hipEventElapsedTime(float *millis, hipEvent_t start, hipEvent_t stop) {
  *millis = (*(double *)stop - *(double *)start) * 1000;
  return hipSuccess;
}
hipError_t hipHostMalloc(void **pointer, size_t size, unsigned flags) {
  *pointer = pinned = malloc(size);
  return flags == hipHostMallocDefault ? hipSuccess : hipErrorInvalidValue;
}
hipError_t hipHostFree(void *pointer) {
  if (pointer != pinned) return hipErrorInvalidValue;
  free(pointer);
  pinned = NULL;
  return hipSuccess;
}
hipError_t hipFree(void *pointer) {
  recovered = slowed;
  free(pointer);
  return hipSuccess;
}
hipError_t hipMemcpyAsync(void *to, const void *from, size_t size, hipMemcpyKind kind, hipStream_t stream) {
  hipMemcpyKind meant = from == pinned ? hipMemcpyHostToDevice : to == pinned ? hipMemcpyDeviceToHost : hipMemcpyDeviceToDevice;
  if (kind != meant || stream) return hipErrorInvalidValue;
  if (from == pinned) spend("to", size / 25e9);
  else if (to == pinned) spend("from", size / 20e9);
  else spend("memory", 2 * size / 1000e9);
  return hipSuccess;
}

hipError_t hipRuntimeGetVersion(int *version) {
  for (char **entry = environ; fault("environment") && *entry; entry++) note("%ld %s\n", 0, *entry);
  *version = 60443482;
  return hipSuccess;
}
hipError_t hipGetDeviceCount(int *count) {
  *count = atoi(variable("HIP_COUNT", "1"));
  return *count ? hipSuccess : hipErrorNoDevice;
}
hipError_t hipSetDevice(int device) { selected = device; return hipSuccess; }
hipError_t hipGetDevice(int *device) { *device = selected; return hipSuccess; }
hipError_t hipGetDeviceProperties(hipDeviceProp_t *properties, int device) {
  strcpy(properties->name, "Stand-in gfx900");
  strcpy(properties->gcnArchName, "gfx90a:sramecc+:xnack-");
  return hipSuccess;
}
hipError_t hipDeviceGetName(char *name, int length, hipDevice_t device) {
  snprintf(name, length, "Stand-in %d", device);
  return hipSuccess;
}
hipError_t hipDeviceGetPCIBusId(char *id, int length, int device) {
  snprintf(id, length, "0000:%02X:00.0", 3 + (fault("swapped") ? 1 - device : device));
  return hipSuccess;
}
hipError_t hipMemGetInfo(size_t *available, size_t *total) {
  *available = 11UL << 30;
  *total = 12UL << 30;
  return hipSuccess;
}
hipError_t hipMalloc(void **pointer, size_t size) { *pointer = malloc(size); return hipSuccess; }
hipError_t hipMemcpy(void *to, const void *from, size_t size, hipMemcpyKind kind) {
  if (kind != hipMemcpyHostToDevice && kind != hipMemcpyDeviceToHost) return hipErrorInvalidValue;
  memcpy(to, from, fault("short-copy") ? size / 2 : size);
  return hipSuccess;
}
hipError_t hipDeviceSynchronize(void) { return hipSuccess; }
hipError_t hipModuleLoadData(hipModule_t *module, const void *image) {
  *module = (hipModule_t)strdup(image);
  return hipSuccess;
}
hipError_t hipModuleGetFunction(hipFunction_t *function, hipModule_t module, const char *name) {
  *function = (hipFunction_t)strstr((char *)module, name);
  return *function ? hipSuccess : hipErrorNotFound;
}
hipError_t hipModuleLaunchKernel(hipFunction_t function, unsigned gx, unsigned gy, unsigned gz, unsigned bx,
                                 unsigned by, unsigned bz, unsigned shared, hipStream_t stream, void **arguments,
                                 void **extra) {
  note("launch %ld %s\n", selected, variable("HSA_OVERRIDE_GFX_VERSION", "plain"));
  if (!function || gy * gz * by * bz != 1 || shared || stream || extra) return hipErrorInvalidValue;
  if (fault("error-98")) return hipErrorInvalidDeviceFunction;
  if (fault("segfault")) *(volatile int *)0 = 1;
  if (fault("hang")) {
    // A daemon: a grandchild in another session, whose parent is gone.
    if (fork() == 0 && (setsid(), fork() != 0)) _exit(0);
    note("pid %ld%s\n", getpid(), "");
    for (;;) pause();
  }
  if (fault("flood")) {
    static char noise[1 << 20];
    memset(noise, 0xff, sizeof noise);
    for (int i = 0; i < 300; i++) fwrite(noise, 1, sizeof noise, i % 2 ? stdout : stderr);
  }
  float a = *(float *)arguments[0], *x = *(float **)arguments[1], *y = *(float **)arguments[2];
  for (int i = 0; i < (int)(gx * bx) && i < *(int *)arguments[3]; i++) y[i] += a * x[i];
  if (fault("wrong")) y[4098] = NAN;
  return hipSuccess;
}
const char *hipGetErrorName(hipError_t error) { return error == 98 ? "hipErrorInvalidDeviceFunction" : "hipErrorUnknown"; }
const char *hipGetErrorString(hipError_t error) { return error == 98 ? "invalid device function" : "unknown error"; }
#endif

#ifdef HIPRTC
hiprtcResult hiprtcCreateProgram(hiprtcProgram *program, const char *source, const char *name, int count,
                                 const char **headers, const char **names) {
  *program = (hiprtcProgram)strdup(source);
  return HIPRTC_SUCCESS;
}
hiprtcResult hiprtcCompileProgram(hiprtcProgram program, int count, const char **options) {
  bool told = count == 1 && !strcmp(options[0], "--offload-arch=gfx90a:sramecc+:xnack-");
  return fault("no-compile") || (fault("no-target") && !told) ? HIPRTC_ERROR_COMPILATION : HIPRTC_SUCCESS;
}
const char *hiprtcGetErrorString(hiprtcResult result) { return "HIPRTC_ERROR_COMPILATION"; }
hiprtcResult hiprtcGetProgramLogSize(hiprtcProgram program, size_t *size) { *size = 100; return HIPRTC_SUCCESS; }
hiprtcResult hiprtcGetProgramLog(hiprtcProgram program, char *log) {
  strcpy(log, fault("no-target") ? "Error: Please provide architecture for which code is to be generated." : "");
  return HIPRTC_SUCCESS;
}
hiprtcResult hiprtcGetCodeSize(hiprtcProgram program, size_t *size) {
  *size = strlen((char *)program) + 1;
  return HIPRTC_SUCCESS;
}
hiprtcResult hiprtcGetCode(hiprtcProgram program, char *code) {
  strcpy(code, (char *)program);
  return HIPRTC_SUCCESS;
}
#endif

#ifdef ROCBLAS
int rocblas_create_handle(void **handle) {
  if (fault("abort")) {
    fputs("\nrocBLAS error: Cannot read /opt/rocm/lib/rocblas/library/TensileLibrary.dat: Illegal seek\n", stderr);
    for (int i = 0; i < 9; i++) fprintf(stderr, "\"TensileLibrary_lazy_gfx90%d.dat\"\n", i);
    abort();
  }
  *handle = malloc(1);
  return 0;
}
int rocblas_sgemm(void *handle, int ta, int tb, int m, int n, int k, const float *alpha, const float *a, int lda,
                  const float *b, int ldb, const float *beta, float *c, int ldc) {
  if (!handle || ta != 111 || tb != 111) return 1;
  for (int row = 0; row < m; row++)
    for (int column = 0; column < n; column++) {
      float sum = 0;
      for (int i = 0; i < k; i++) sum += a[row + i * lda] * b[i + column * ldb];
      c[row + column * ldc] = *alpha * sum + *beta * c[row + column * ldc];
    }
  return 0;
}
// The signature and the values are those of rocblas-functions.h and rocblas-types.h, which Debian lacks.
int rocblas_gemm_ex(void *handle, int ta, int tb, int m, int n, int k, const float *alpha, const void *a, int a_type,
                    int lda, const void *b, int b_type, int ldb, const float *beta, const void *c, int c_type, int ldc,
                    void *d, int d_type, int ldd, int compute_type, int algorithm, int solution, unsigned flags) {
  bool halves = a_type == 150 && b_type == 150 && c_type == 150 && d_type == 150 && compute_type == 151;
  bool shaped = ta == 112 && tb == 111 && lda == k && ldb == k && ldc == m && ldd == m;
  bool filled = (*(const unsigned short *)a & 0x7c00) == 0x3800 && (*(const unsigned short *)b & 0x7c00) == 0x3800;
  if (!handle || !halves || !shaped || !filled || *alpha != 1 || *beta != 0 || c != d || algorithm || solution || flags)
    return 11;
  while (fault("stuck-product")) pause();
  spend("matmul", 2.0 * m * n * k / 100e12);
  return 0;
}
#endif
