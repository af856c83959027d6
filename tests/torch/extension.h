// What the fixtures for PyTorch share. They all include this and nothing else, so that its headers
// are precompiled once.
#pragma once

#include <ATen/ATen.h>
#include <ATen/cuda/CUDAContext.h>
#include <c10/cuda/CUDAException.h>
#include <c10/cuda/CUDAGuard.h>
#include <torch/library.h>

#define LAUNCH(kernel, count, ...)                                                                 \
    kernel<<<((count) + 255) / 256, 256, 0, at::cuda::getCurrentCUDAStream()>>>(__VA_ARGS__);      \
    C10_CUDA_KERNEL_LAUNCH_CHECK()
