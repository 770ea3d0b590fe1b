// One LLVM module in the making: the kernel's bitcode, to which a model's code and tables are added.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include <functional>
#include <unordered_map>

#include "compiler/codegen/plan/blueprint.h"
#include "compiler/codegen/plan/last_uses.h"
#include "compiler/codegen/plan/scheduler_code.h"

namespace devsc {

// A kernel struct as constant data. Fill in its numbers directly, and its pointers with point().
template <class T>
class Image {
 public:
  T* operator->() { return &value_; }

  template <class Pointer>
  void point(const Pointer& member, llvm::Constant* target) {
    pointers_[(reinterpret_cast<const char*>(&member) - reinterpret_cast<const char*>(&value_)) / sizeof(Word)] =
        target;
  }

  template <class Element>
  void point(devs::Span<Element>& member, llvm::Constant* elements, std::size_t count) {
    point(member.data, elements);
    member.size = count;
  }

  void append_words(llvm::LLVMContext& context, std::vector<llvm::Constant*>& words) const {
    const auto plain = std::bit_cast<std::array<Word, sizeof(T) / sizeof(Word)>>(value_);
    for (std::size_t word = 0; word < plain.size(); ++word) {
      words.push_back(pointers_[word] != nullptr
                          ? pointers_[word]
                          : llvm::ConstantInt::get(llvm::Type::getInt64Ty(context), plain[word]));
    }
  }

 private:
  T value_{};
  std::array<llvm::Constant*, sizeof(T) / sizeof(Word)> pointers_{};
};

class Unit {
 public:
  struct PooledValues {
    Type type;
    Word offset;
    std::size_t count;
    std::vector<Word> words;
  };

  Unit(const Blueprint& planned, llvm::Module& kernel);

  // How a value is held in registers. Memory is laid out by TypeInfo, and accessed one scalar at a time.
  llvm::Type* type_of(Type type);
  // A field of a model or of a struct, or the elements of a type of list. With no owner it may be any.
  struct Home {
    const void* owner = nullptr;
    std::uint32_t part = 0;

    auto operator<=>(const Home&) const = default;
  };
  // Tells LLVM that accesses never overlap if their kinds or their homes differ, nor with the kernel's own state.
  llvm::MDNode* access_tag(const std::string& kind, Home home);

  llvm::Constant* text(const std::string& text);
  llvm::Constant* data(const void* bytes, std::size_t size);
  template <class T>
  llvm::Constant* data(const std::vector<T>& items) {
    return data(items.data(), items.size() * sizeof(T));
  }
  template <class T>
  llvm::Constant* table(const std::vector<Image<T>>& images) {
    std::vector<llvm::Constant*> words;
    for (const Image<T>& image : images) image.append_words(context, words);
    return words.empty() ? null : global(llvm::ConstantStruct::getAnon(context, words));
  }
  llvm::Constant* type_info(Type type);
  llvm::Constant* route_table();
  // Two types may have one name.
  std::size_t number_of(Type type) { return type_numbers_.try_emplace(type, type_numbers_.size()).first->second; }

  // How an error in the library finds the call that led there.
  struct Caller {
    devs::SiteHeader::Link link = devs::SiteHeader::Link::None;
    std::uint32_t index = 0;

    auto operator<=>(const Caller&) const = default;
  };
  Caller noted_caller(FunctionId function) const;
  // `inlined_call` is as a Block's index gives it.
  Caller caller_of_inlined(std::uint32_t inlined_call);

  devs::Site site(Location where, Caller caller);
  devs::Site site(Location where) { return site(where, Caller()); }
  const std::string& sites() const { return sites_; }

  // Where in the arena a run finds this value, or the captures of this type.
  Word pooled(Type type, const Value& value);
  Word pooled_captures(Type type);
  const std::deque<PooledValues>& pool() const { return pool_; }
  Word arena_bytes() const { return arena_bytes_; }

  // The function of this name, which `define` gives its body later if it is new.
  llvm::Function* function(const std::string& name, llvm::Type* result, const std::vector<llvm::Type*>& parameters,
                           std::function<void(llvm::Function*)> define);
  void define_pending();

  const Blueprint& blueprint;
  const Program& program;
  llvm::Module& module;
  llvm::LLVMContext& context;
  llvm::PointerType* const pointer;
  llvm::Constant* const null;
  const bool emits_in_recursion;
  Consumption consumption{program};
  const SchedulerCode scheduler{program};

 private:
  llvm::GlobalVariable* global(llvm::Constant* contents);
  void number_library_functions();
  Word add_to_pool(Type type, std::span<const Value> values);

  std::map<Type, llvm::Type*> types_;
  std::map<Type, std::size_t> type_numbers_;
  std::map<std::pair<std::string, Home>, llvm::MDNode*> access_tags_;
  std::map<Type, llvm::Constant*> type_infos_;
  std::map<std::string, llvm::Constant*> texts_;
  llvm::Constant* route_table_ = nullptr;
  std::map<FunctionId, std::uint32_t> noted_callers_;
  std::map<std::pair<Location, Caller>, devs::Site> site_offsets_;
  std::string sites_;
  std::deque<PooledValues> pool_;
  std::map<Type, std::unordered_map<Value, Word, ValueHash>> pooled_;
  std::map<Type, Word> pooled_captures_;
  Word arena_bytes_;
  std::vector<std::function<void()>> pending_;
};

}  // namespace devsc
