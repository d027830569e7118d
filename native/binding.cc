// A thin bridge from Node to libtorch. Tensors cross it as integer handles; all model logic is TypeScript.
#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <ATen/core/dispatch/Dispatcher.h>
#include <ATen/ops/from_blob.h>
#include <c10/core/thread_pool.h>
#include <torch/csrc/autograd/autograd.h>

#include <climits>
#include <cmath>
#include <future>
#include <unordered_map>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "expose.h"

namespace {

std::unordered_map<int64_t, at::Tensor> tensors;
int64_t nextHandle = 1;

Napi::Value hold(Napi::Env env, at::Tensor tensor) {
  if (!tensor.defined()) return env.Null();
  tensors.emplace(nextHandle, std::move(tensor));
  return Napi::Number::New(env, nextHandle++);
}

double real(Napi::Value value) { return value.As<Napi::Number>().DoubleValue(); }

at::Tensor held(Napi::Value handle) {
  auto found = tensors.find(integer(handle));
  if (found == tensors.end()) throw std::runtime_error("a tensor was used after its scope ended");
  return found->second;
}

template <typename Convert>
auto fromArray(Napi::Value value, Convert convert) {
  auto array = value.As<Napi::Array>();
  std::vector<decltype(convert(value))> items;
  for (uint32_t i = 0; i < array.Length(); i++) items.push_back(convert(array.Get(i)));
  return items;
}

template <typename Items, typename Convert>
Napi::Value toArray(Napi::Env env, const Items& items, Convert convert) {
  auto array = Napi::Array::New(env, items.size());
  for (uint32_t i = 0; i < items.size(); i++) array.Set(i, convert(env, items[i]));
  return array;
}

c10::IValue toTorch(Napi::Value value, const c10::TypePtr& type) {
  using Kind = c10::TypeKind;
  switch (type->kind()) {
    case Kind::OptionalType:
      if (value.IsNull() || value.IsUndefined()) return {};
      return toTorch(value, type->containedType(0));
    case Kind::TensorType: return held(value);
    case Kind::IntType:
    case Kind::SymIntType: return integer(value);
    case Kind::FloatType: return real(value);
    case Kind::BoolType: return value.As<Napi::Boolean>().Value();
    case Kind::StringType: return text(value);
    case Kind::DeviceObjType: return c10::Device(text(value));
    case Kind::NumberType:
      if (real(value) == static_cast<double>(integer(value))) return integer(value);
      return real(value);
    case Kind::ListType: {
      auto element = type->containedType(0);
      c10::impl::GenericList list(element);
      for (auto& item : fromArray(value, [&](Napi::Value v) { return toTorch(v, element); })) list.push_back(item);
      return list;
    }
    default: throw std::runtime_error("arguments of type " + type->str() + " are not supported");
  }
}

Napi::Value fromTorch(Napi::Env env, const c10::IValue& value) {
  if (value.isTensor()) return hold(env, value.toTensor());
  if (value.isList()) return toArray(env, value.toListRef(), fromTorch);
  throw std::runtime_error("results of type " + value.tagKind() + " are not supported");
}

// Any ATen operator, ready to run. Missing arguments take the schema's defaults.
std::function<torch::jit::Stack()> prepare(Napi::Value name, Napi::Value overload, Napi::Value arguments) {
  auto op = c10::Dispatcher::singleton().findSchemaOrThrow(text(name).c_str(), text(overload).c_str());
  auto given = arguments.As<Napi::Array>();
  torch::jit::Stack stack;
  for (const auto& argument : op.schema().arguments()) {
    Napi::Value value = given.Get(static_cast<uint32_t>(stack.size()));
    bool useDefault = value.IsUndefined() && argument.default_value();
    stack.push_back(useDefault ? *argument.default_value() : toTorch(value, argument.type()));
  }
  return [op, stack = std::move(stack)]() mutable {
    op.callBoxed(stack);
    return std::move(stack);
  };
}

// call(name, overload, arguments)
Napi::Value call(Info info) { return toArray(info.Env(), prepare(info[0], info[1], info[2])(), fromTorch); }

// upload(typedArray, shape, scalarType, device): a copy.
Napi::Value upload(Info info) {
  auto array = info[0].As<Napi::TypedArray>();
  auto type = static_cast<at::ScalarType>(integer(info[2]));
  auto shape = fromArray(info[1], integer);
  if (c10::multiply_integers(shape) * c10::elementSize(type) != array.ByteLength())
    throw std::runtime_error("the data does not fill the shape");
  auto* bytes = static_cast<char*>(array.ArrayBuffer().Data()) + array.ByteOffset();
  c10::Device device(text(info[3]));
  // CUDA has read pageable memory by the time it returns, so there is no need to wait for the kernels before it.
  return hold(info.Env(), at::from_blob(bytes, shape, at::TensorOptions(type)).to(device, type, device.is_cuda(), true));
}

Napi::Value download(Info info) {
  auto tensor = held(info[0]).detach().to(at::kCPU).to(at::kFloat).contiguous();
  auto array = Napi::Float32Array::New(info.Env(), tensor.numel());
  std::memcpy(array.Data(), tensor.data_ptr(), tensor.nbytes());
  return array;
}

Napi::Value shape(Info info) {
  return toArray(info.Env(), held(info[0]).sizes(), [](Napi::Env env, int64_t n) { return Napi::Number::New(env, n); });
}

Napi::Value onCuda(Info info) { return Napi::Boolean::New(info.Env(), held(info[0]).is_cuda()); }

using Job = std::function<std::vector<at::Tensor>()>;

Job backwardPass(Info info) {
  return [loss = held(info[0]), inputs = fromArray(info[1], held)] {
    return torch::autograd::grad({loss}, inputs, {}, false, false, true);
  };
}

Napi::Value gradients(Info info) { return toArray(info.Env(), backwardPass(info)(), hold); }

std::future<std::vector<at::Tensor>> started;

// Runs a job on another thread, until finish() waits for its tensors.
void start(Job job) {
  // Always the same thread, since oneDNN and OpenMP keep their plans and teams for each.
  static auto* lane = new c10::ThreadPool(1);
  auto task = std::make_shared<std::packaged_task<std::vector<at::Tensor>()>>(std::move(job));
  started = task->get_future();
  lane->run([task, threads = at::get_num_threads()] {
    if (at::get_num_threads() != threads) at::init_num_threads();
    (*task)();
  });
}

void startGradients(Info info) { start(backwardPass(info)); }

// startCalls([[name, overload, arguments], …]): in order. Their results are dropped, so they must write in place.
void startCalls(Info info) {
  auto calls = fromArray(info[0], [](Napi::Value value) {
    auto parts = value.As<Napi::Array>();
    return prepare(parts.Get(0u), parts.Get(1u), parts.Get(2u));
  });
  start([calls = std::move(calls)] {
    for (auto& call : calls) call();
    return std::vector<at::Tensor>();
  });
}

Napi::Value finish(Info info) { return toArray(info.Env(), started.get(), hold); }

// lend(handle): the tensor itself, for the group's binding. It is good for as long as the handle is.
Napi::Value lend(Info info) { return Napi::External<at::Tensor>::New(info.Env(), &tensors.at(integer(info[0]))); }

void release(Info info) {
  for (auto handle : fromArray(info[0], integer)) tensors.erase(handle);
}

void requireGrad(Info info) { held(info[0]).set_requires_grad(true); }
void setThreads(Info info) { at::set_num_threads(integer(info[0])); }
void seed(Info info) { at::manual_seed(integer(info[0])); }
Napi::Value liveTensors(Info info) { return Napi::Number::New(info.Env(), tensors.size()); }

Napi::Value swapGradMode(Info info) {
  bool before = c10::GradMode::is_enabled();
  c10::GradMode::set_enabled(info[0].As<Napi::Boolean>().Value());
  return Napi::Boolean::New(info.Env(), before);
}

Napi::Value capabilities(Info info) {
  auto result = Napi::Object::New(info.Env());
  result.Set("cuda", at::hasCUDA());
  result.Set("cudaDevices", at::hasCUDA() ? at::getNumGPUs() : 0);
  result.Set("mps", at::hasMPS());
#if defined(__x86_64__)
  result.Set("cpuBfloat16", __builtin_cpu_supports("avx512bf16") != 0);
#else
  result.Set("cpuBfloat16", false);
#endif
  return result;
}

Napi::Object init(Napi::Env, Napi::Object exports) {
#ifdef __GLIBC__
  // Each step frees and takes the same large blocks; returning them to the kernel costs a page fault per 4 KB.
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, INT_MAX);
#endif
  // cuDNN would round float32 to 10 bits, and a page would come back otherwise than on a CPU.
  at::globalContext().setAllowTF32CuDNN(false);
  EXPOSE(call);
  EXPOSE(upload);
  EXPOSE(download);
  EXPOSE(shape);
  EXPOSE(onCuda);
  EXPOSE(gradients);
  EXPOSE(startGradients);
  EXPOSE(startCalls);
  EXPOSE(finish);
  EXPOSE(lend);
  EXPOSE(release);
  EXPOSE(requireGrad);
  EXPOSE(setThreads);
  EXPOSE(seed);
  EXPOSE(liveTensors);
  EXPOSE(swapGradMode);
  EXPOSE(capabilities);
  return exports;
}

}  // namespace

NODE_API_MODULE(tarmim_torch, init)
