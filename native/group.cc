// c10d's all-reduce, for data-parallel training. It is built only when that is asked for: on NCCL with USE_C10D_NCCL, else on gloo.
#include <torch/csrc/distributed/c10d/PrefixStore.hpp>
#include <torch/csrc/distributed/c10d/TCPStore.hpp>
#ifdef USE_C10D_NCCL
#include <torch/csrc/distributed/c10d/ProcessGroupNCCL.hpp>
#else
#define USE_C10D_GLOO
#include <torch/csrc/distributed/c10d/ProcessGroupGloo.hpp>
#endif

#include "expose.h"

namespace {

c10::intrusive_ptr<c10d::Backend> group;

// join({host, port, rank, size, hostsStore, prefix, timeoutMs, loopback}): blocks until every process has come.
void join(Info info) {
  auto given = info[0].As<Napi::Object>();
  int rank = integer(given.Get("rank")), size = integer(given.Get("size"));
  std::chrono::milliseconds timeout(integer(given.Get("timeoutMs")));
  c10d::TCPStoreOptions meeting;
  meeting.port = integer(given.Get("port"));
  meeting.isServer = given.Get("hostsStore").ToBoolean();
  meeting.waitWorkers = false;
  meeting.timeout = timeout;
  // libtorch's own libuv would be confused with Node's.
  meeting.useLibUV = false;
  auto store = c10::make_intrusive<c10d::PrefixStore>(
      text(given.Get("prefix")), c10::make_intrusive<c10d::TCPStore>(text(given.Get("host")), meeting));
#ifdef USE_C10D_NCCL
  auto options = c10d::ProcessGroupNCCL::Options::create();
  options->timeout = timeout;
  group = c10::make_intrusive<c10d::ProcessGroupNCCL>(store, rank, size, options);
#else
  using Gloo = c10d::ProcessGroupGloo;
  auto options = Gloo::Options::create_default(timeout);
  if (given.Get("loopback").ToBoolean()) options->devices = {Gloo::createDeviceForHostname("127.0.0.1")};
  group = c10::make_intrusive<Gloo>(store, rank, size, options);
#endif
}

// sum(tensor): in place, over all processes. The tensor is what the main binding's `lend` gave.
void sum(Info info) {
  std::vector<at::Tensor> tensors{*info[0].As<Napi::External<at::Tensor>>().Data()};
  group->allreduce(tensors)->wait();
}

void leave(Info) {
  if (group) group->shutdown();
  group.reset();
}

Napi::Object init(Napi::Env, Napi::Object exports) {
  EXPOSE(join);
  EXPOSE(sum);
  EXPOSE(leave);
  return exports;
}

}  // namespace

NODE_API_MODULE(tarmim_group, init)
