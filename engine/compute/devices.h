// Finding the OpenCL devices, and opening one that works.
#pragma once

#include "engine/compute/compute.h"

#include <functional>
#include <memory>

namespace fringelight {

/// Every OpenCL device, the best first: discrete GPUs, then integrated ones, then the rest.
/// Throws Error, saying what to install, if there is none.
std::vector<cl::Device> allDevices();

QString deviceName(const cl::Device& device);

using ContextMaker = std::function<cl::Context(const cl::Device&)>;

cl::Context plainContext(const cl::Device& device);

/// Opens the device with that index or with that in its name, or else the best one that passes a self-test.
std::unique_ptr<Compute> openDevice(const QString& choice = {}, const ContextMaker& makeContext = plainContext);

} // namespace fringelight
