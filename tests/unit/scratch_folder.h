#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "runtime/data/read_file.h"

namespace devs {

// A fixture with an empty folder for each test.
class ScratchFolder : public testing::Test {
 protected:
  void SetUp() override { ASSERT_NE(mkdtemp(folder_.data()), nullptr); }
  void TearDown() override { std::filesystem::remove_all(folder_); }

  std::string path(const std::string& name) const { return folder_ + "/" + name; }
  std::string contents(const std::string& name) const { return read_file(path(name), SIZE_MAX); }
  std::size_t count_files() const { return std::distance(std::filesystem::directory_iterator(folder_), {}); }

  std::string save(const std::string& name, const std::string& text) const {
    std::ofstream(path(name), std::ios::binary) << text;
    return path(name);
  }

 private:
  std::string folder_ = testing::TempDir() + "devs-XXXXXX";
};

}  // namespace devs
