// The source files of one compilation, and positions in them.
#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/support/disk.h"
#include "compiler/support/id.h"

namespace devsc {

using FileId = Id<struct FileTag>;

// A stretch of one line. Lines and columns count from 1, columns in characters.
struct Location {
  FileId file;
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  std::uint32_t length = 0;

  auto operator<=>(const Location&) const = default;
};

enum class Origin { Disk, StandardLibrary, CommandLine };

struct SourceFile {
  std::string name;
  std::string text;
  Origin origin;
  std::vector<std::uint32_t> line_starts;
};

class Sources {
 public:
  FileId add(std::string name, std::string text, Origin origin);
  const SourceFile& operator[](FileId file) const { return files_[file.index()]; }
  const std::deque<SourceFile>& files() const { return files_; }

  // FILE:LINE:COLUMN
  std::string position(Location where) const;
  // The line with the place marked under it, ending in a line break.
  std::string excerpt(Location where, bool colour = false) const;
  // The marked text itself.
  std::string_view text(Location where) const;

  Disk disk;

 private:
  std::string_view line(Location where) const;

  std::deque<SourceFile> files_;
};

}  // namespace devsc
