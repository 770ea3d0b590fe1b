#include "compiler/python/values.h"

#include <algorithm>
#include <cmath>

#include "runtime/data/forms.h"
#include "runtime/data/messages.h"
#include "runtime/data/scalar.h"

namespace devsc::python {
namespace {

using devs::BadValue;
using devs::FieldInfo;
using devs::Int;
using devs::Kind;
using devs::TypeInfo;
using devs::Word;

Object as_tuple_if(bool is_key, Object items) {
  return is_key ? Object(PySequence_Tuple(items.get())) : std::move(items);
}

Object struct_to_python(const TypeInfo& type, const Word*& words, Int decimals, bool is_key) {
  const Word* end = devs::skip_value(&type, words);
  if (is_optional(type)) {
    Object held = *words++ != 0 ? to_python(type.fields[1].type, words, decimals, is_key) : Object::none();
    words = end;
    return held;
  }
  Object fields(PyDict_New());
  const FieldInfo* member = is_variant(type) ? &members_of(type)[*words++] : nullptr;
  for (const FieldInfo& field : member != nullptr ? members_of(type) : type.fields) {
    if (member != nullptr && &field != member) {
      words = devs::skip_value(field.type, words);
      continue;
    }
    check(PyDict_SetItemString(fields.get(), field.name, to_python(field.type, words, decimals, is_key).get()));
  }
  if (member != nullptr && member->type->fields.size == 0) return Object::text(member->name);
  return is_key
             ? as_tuple_if(true, Object(member != nullptr ? PyDict_Items(fields.get()) : PyDict_Values(fields.get())))
             : std::move(fields);
}

class Reader {
 public:
  Reader(const devs::TimeBase& base, std::vector<Word>& out) : base_(base), out_(out) {}

  // What is none of Python's plain types gets one chance to become one.
  void read(const TypeInfo& type, PyObject* value) {
    if (read_plain(type, value)) return;
    if (read_plain(type, Object(PyObject_CallFunctionObjArgs(from_support("plain").get(), value, nullptr)).get()))
      return;
    throw BadValue("expected " + devs::backticked(type.name) + ", but found " +
                   devs::backticked(view_of(Object(PyObject_Repr(value)).get())));
  }

 private:
  bool add(Word word) {
    out_.push_back(word);
    return true;
  }

  bool read_plain(const TypeInfo& type, PyObject* value) {
    const bool is_text = PyUnicode_Check(value) != 0;
    switch (type.kind) {
      case Kind::Bool: return PyBool_Check(value) != 0 && add(value == Py_True ? 1 : 0);
      case Kind::Int:
      case Kind::Real: return read_number(type, value);
      case Kind::Time:
      case Kind::Enum:
        if (is_text) return add(devs::ScalarReader(base_).read(type, view_of(value)));
        return type.kind == Kind::Time && read_number(type, value);
      case Kind::String:
        if (is_text) devs::append_string(view_of(value), out_);
        return is_text;
      case Kind::List:
      case Kind::Map: return read_entries(type, value);
      case Kind::Struct: break;
    }
    if (is_variant(type)) return read_variant(type, value);
    if (!is_optional(type)) return read_record(type, value);
    if (value == Py_None) devs::append_blank(type, out_);
    if (value != Py_None && add(1)) read(without_option(type), value);
    return true;
  }

  bool read_number(const TypeInfo& type, PyObject* value) {
    const bool is_whole = PyLong_Check(value) != 0;
    if (PyBool_Check(value) != 0 || (!is_whole && PyFloat_Check(value) == 0)) return false;
    int overflow = 0;
    long double number =
        is_whole ? static_cast<long double>(PyLong_AsLongLongAndOverflow(value, &overflow)) : PyFloat_AsDouble(value);
    if (overflow != 0) number = PyLong_AsDouble(value);
    if (PyErr_Occurred() != nullptr) throw Raised();
    if (type.kind == Kind::Real) {
      if (key_depth_ > 0 && std::isnan(number)) throw BadValue("NaN cannot be a map's key");
      return add(std::bit_cast<Word>(static_cast<double>(number)));
    }
    if (type.kind == Kind::Time && number == INFINITY) return add(devs::time_inf);
    if (type.kind == Kind::Time) number = std::round(number * devs::ticks_per_second(base_.decimals));
    if (number != std::floor(number)) return false;
    if (overflow != 0 || number < INT64_MIN || number > INT64_MAX)
      throw BadValue("this is outside the range of " + devs::backticked(type.name));
    return add(static_cast<Int>(number));
  }

  void read_part(const std::string& place, const TypeInfo& type, PyObject* value) try {
    read(type, value);
  } catch (const BadValue& error) {
    throw BadValue(place + ": " + error.what());
  }

  bool read_entries(const TypeInfo& type, PyObject* value) {
    const bool is_map = type.kind == Kind::Map;
    if (is_map ? PyDict_Check(value) == 0 : PyList_Check(value) == 0 && PyTuple_Check(value) == 0) return false;
    const std::size_t length = out_.size();
    out_.push_back(0);
    for_each_item(value, [&](PyObject* item) {
      const std::string place = (is_map ? "entry " : "element ") + std::to_string(out_[length]++);
      if (!is_map) return read_part(place, *type.element, item);
      ++key_depth_;
      read_part(place, *type.key, item);
      --key_depth_;
      read_part(place, *type.element, Object(PyObject_GetItem(value, item)).get());
    });
    return true;
  }

  // A DataFrame's row may have columns to spare, but must have one for each field that cannot be left out.
  bool read_record(const TypeInfo& type, PyObject* value) {
    if (PyTuple_CheckExact(value) != 0 && static_cast<std::size_t>(PyTuple_Size(value)) == type.fields.size) {
      for (const FieldInfo& field : type.fields)
        read_part(field.name, *field.type, PyTuple_GetItem(value, &field - type.fields.data));
      return true;
    }
    if (PyDict_Check(value) == 0) return false;
    const bool is_row = PyDict_CheckExact(value) == 0 && PyObject_IsInstance(value, from_support("Row").get()) == 1;
    Py_ssize_t used = 0;
    for (const FieldInfo& field : type.fields) {
      PyObject* given = PyDict_GetItemString(value, field.name);
      used += given != nullptr ? 1 : 0;
      const bool may_be_missing = !is_row || field.has_default != 0 || is_optional(*field.type);
      if (given == nullptr && !may_be_missing)
        throw BadValue("there is no column for the field " + devs::backticked(field.name));
      const bool is_left_out = given == nullptr || (is_row && given == Py_None && field.has_default != 0);
      is_left_out ? devs::append_initial(field, out_) : read_part(field.name, *field.type, given);
    }
    if (is_row || used == PyDict_Size(value)) return true;
    for_each_item(value, [&](PyObject* key) {
      const Object name(PyObject_Str(key));
      if (std::ranges::count(type.fields, view_of(name.get()), &FieldInfo::name) > 0) return;
      throw BadValue(devs::backticked(type.name) + " has no field " + devs::backticked(view_of(name.get())) +
                     "; it has " + devs::names_of(type.fields));
    });
    return true;
  }

  bool read_variant(const TypeInfo& type, PyObject* value) {
    if (PyUnicode_Check(value) != 0) {
      devs::append_bare_member(type, view_of(value), out_);
      return true;
    }
    if (PyDict_Check(value) == 0 || PyDict_Size(value) != 1) return false;
    for_each_item(value, [&](PyObject* key) {
      const FieldInfo& member = devs::find_member(type, view_of(Object(PyObject_Str(key)).get()));
      devs::start_variant(type, member, out_);
      read_part(member.name, *member.type, Object(PyObject_GetItem(value, key)).get());
      devs::end_variant(type, member, out_);
    });
    return true;
  }

  const devs::TimeBase& base_;
  std::vector<Word>& out_;
  int key_depth_ = 0;
};

}  // namespace

double seconds_of(devs::Time time, Int decimals) {
  return time == devs::time_inf ? INFINITY
                                : static_cast<double>(time) / static_cast<double>(devs::ticks_per_second(decimals));
}

Object to_python(const TypeInfo* type, const Word*& words, Int decimals, bool is_key) {
  if (type == nullptr) return Object::none();
  switch (type->kind) {
    case Kind::Bool: return Object(PyBool_FromLong(static_cast<long>(*words++)));
    case Kind::Int: return Object(PyLong_FromLongLong(static_cast<Int>(*words++)));
    case Kind::Real: return Object(PyFloat_FromDouble(std::bit_cast<double>(*words++)));
    case Kind::Time: return Object(PyFloat_FromDouble(seconds_of(static_cast<devs::Time>(*words++), decimals)));
    case Kind::Enum: return Object::text(type->fields[*words++].name);
    case Kind::Struct: return struct_to_python(*type, words, decimals, is_key);
    case Kind::String: {
      const Word* start = std::exchange(words, devs::skip_value(type, words));
      return Object::text({reinterpret_cast<const char*>(start + 1), *start});
    }
    case Kind::List:
    case Kind::Map: break;
  }
  Object entries(type->key != nullptr ? PyDict_New() : PyList_New(0));
  for (Word left = *words++; left > 0; --left) {
    const Object key = to_python(type->key, words, decimals, true);
    const Object element = to_python(type->element, words, decimals, is_key);
    check(type->key != nullptr ? PyDict_SetItem(entries.get(), key.get(), element.get())
                               : PyList_Append(entries.get(), element.get()));
  }
  return as_tuple_if(is_key, std::move(entries));
}

void from_python(const TypeInfo* type, PyObject* value, const devs::TimeBase& base, std::vector<Word>& out) {
  if (type == nullptr && value != Py_None) throw BadValue("a signal takes no value");
  if (type != nullptr) Reader(base, out).read(*type, value);
}

}  // namespace devsc::python
