from setuptools import setup
from torch.utils.cpp_extension import CUDAExtension

flags = {"nvcc": ["-DWITH_SUM", "--use_fast_math"]}
setup(ext_modules=[CUDAExtension("sum", ["sum.cu"], extra_compile_args=flags)])
