/** The rules for C, C++ and CUDA sources, and which of those a ROCm build compiles. */
package rocvet.commands.scan.kernels;
