#include <mma.h>
#define WARP_SIZE 32

#ifdef WITH_SUM
__global__ void sum(float* x) {
  asm volatile("bar.sync 0;");
  __nanosleep(1);
  x[0] += __shfl_down_sync(0xffffffff, x[1], 1);
}
#endif
