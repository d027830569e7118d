#pragma once
#include <c10/util/Exception.h>
#include <napi.h>

using Info = const Napi::CallbackInfo&;

inline int64_t integer(Napi::Value value) { return value.As<Napi::Number>().Int64Value(); }
inline std::string text(Napi::Value value) { return value.As<Napi::String>().Utf8Value(); }

// Turns C++ exceptions into JavaScript ones, without libtorch's native stack trace.
template <typename Body>
void expose(Napi::Object exports, const char* name, Body body) {
  exports.Set(name, Napi::Function::New(exports.Env(), [body](Info info) {
    try {
      return body(info);
    } catch (const c10::Error& error) {
      throw Napi::Error::New(info.Env(), error.what_without_backtrace());
    } catch (const std::exception& error) {
      throw Napi::Error::New(info.Env(), error.what());
    }
  }));
}

#define EXPOSE(name) expose(exports, #name, name)
