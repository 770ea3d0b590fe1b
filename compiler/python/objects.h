// Python's objects and exceptions, for C++. Only the stable ABI is used, so one wheel serves Python 3.10 and later.
#pragma once

#define PY_SSIZE_T_CLEAN
#define Py_LIMITED_API 0x030A0000
#include <Python.h>

#include <string_view>
#include <utility>

namespace devsc::python {

// Python's own exception is set.
struct Raised {};

// Owns a reference.
class Object {
 public:
  // Throws Raised for null, which is how Python's functions fail.
  explicit Object(PyObject* owned) : object_(owned) {
    if (owned == nullptr) throw Raised();
  }
  Object(Object&& other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
  Object& operator=(Object&& other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~Object() { Py_XDECREF(object_); }

  static Object sharing(PyObject* borrowed) { return Object(Py_NewRef(borrowed)); }
  static Object none() { return sharing(Py_None); }
  static Object text(std::string_view text) {
    return Object(PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "replace"));
  }
  static Object bytes(std::string_view bytes) {
    return Object(PyBytes_FromStringAndSize(bytes.data(), static_cast<Py_ssize_t>(bytes.size())));
  }

  PyObject* get() const { return object_; }
  PyObject* release() { return std::exchange(object_, nullptr); }

 private:
  PyObject* object_;
};

inline void check(int status) {
  if (status < 0) throw Raised();
}

// Of a `str` or `bytes`, for as long as that lasts.
inline std::string_view view_of(PyObject* object) {
  Py_ssize_t size = 0;
  char* bytes = nullptr;
  if (PyBytes_Check(object) != 0) check(PyBytes_AsStringAndSize(object, &bytes, &size));
  const char* data = bytes != nullptr ? bytes : PyUnicode_AsUTF8AndSize(object, &size);
  if (data == nullptr) throw Raised();
  return {data, static_cast<std::size_t>(size)};
}

template <class Visit>
void for_each_item(PyObject* iterable, const Visit& visit) {
  const Object iterator(PyObject_GetIter(iterable));
  while (PyObject* item = PyIter_Next(iterator.get())) visit(Object(item).get());
  if (PyErr_Occurred() != nullptr) throw Raised();
}

// Lets other threads run while this exists.
class Unlocked {
 public:
  Unlocked() : thread_(PyEval_SaveThread()) {}
  Unlocked(const Unlocked&) = delete;
  ~Unlocked() { PyEval_RestoreThread(thread_); }

 private:
  PyThreadState* thread_;
};

// Something that the package's own Python defines in devsc._support.
inline Object from_support(const char* name) {
  return Object(PyObject_GetAttrString(Object(PyImport_ImportModule("devsc._support")).get(), name));
}

[[noreturn]] inline void raise(const char* exception, std::string_view message) {
  while (message.ends_with('\n')) message.remove_suffix(1);
  PyErr_SetObject(from_support(exception).get(), Object::text(message).get());
  throw Raised();
}

}  // namespace devsc::python
