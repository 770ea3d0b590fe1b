#include "runtime/data/csv_reader.h"

#include <utf8.h>

#include <algorithm>

#include "runtime/data/limits.h"
#include "runtime/data/messages.h"
#include "runtime/data/spelling.h"

namespace devs {
namespace {

constexpr std::size_t any_width = SIZE_MAX;
constexpr std::size_t most_heading_breaks = 32;
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

std::size_t score_line(std::string_view line, char separator, const FirstRow& first_row) {
  CsvParser parser(separator, 1);
  parser.feed(line);
  // A quoted cell may go on in the next line.
  if (parser.fault().empty() && std::ranges::count(line, '"') % 2 != 0) parser.feed("\"");
  if (!parser.fault().empty()) return 0;
  parser.finish();
  Cells cells;
  return parser.next(cells) ? first_row.score(cells, separator) : 0;
}

}  // namespace

CsvReader::CsvReader(std::string name, TextStream stream, const FirstRow& first_row)
    : name_(std::move(name)), stream_(std::move(stream)), width_(first_row.is_header ? 0 : any_width) {
  while (unparsed_.size() < byte_order_mark.size() && read_more()) continue;
  if (unparsed_.starts_with(byte_order_mark)) unparsed_.erase(0, byte_order_mark.size());
  find_first_row(first_row);
}

bool CsvReader::read_more() {
  stream_ended_ = stream_ended_ || !stream_(unparsed_);
  return !stream_ended_;
}

std::size_t CsvReader::end_of_line(std::size_t start, std::size_t line) {
  for (std::size_t end = start;; ++end) {
    while (end == unparsed_.size()) {
      if (!read_more()) return end;
    }
    if (unparsed_[end] == '\r' || unparsed_[end] == '\n') return end;
    if (end >= limits::row_bytes) {
      throw error_at(
          name_, line,
          "no first row ends within the limit of " + std::to_string(limits::row_bytes / limits::mebibyte) + " MiB");
    }
  }
}

// A spreadsheet's heading may wrap, inside quotes.
std::size_t CsvReader::end_of_row(std::size_t start, std::size_t line) {
  std::size_t end = end_of_line(start, line);
  const auto is_in_quotes = [&] { return std::count(&unparsed_[start], &unparsed_[end], '"') % 2 != 0; };
  for (std::size_t more = 0; more < most_heading_breaks && end < unparsed_.size() && is_in_quotes(); ++more)
    end = end_of_line(end + 1, line);
  return end;
}

void CsvReader::find_first_row(const FirstRow& first_row) {
  std::size_t best_score = 0;
  std::size_t best_start = 0;
  std::size_t best_line = 1;
  std::size_t tried = 0;
  const std::size_t tries = first_row.is_header ? limits::lines_to_header : 1;
  for (std::size_t start = 0, line = 1; tried < tries && best_score < first_row.perfect; ++line) {
    if (start > 0 && unparsed_[start - 1] == '\r' && end_of_line(start, line) == start && unparsed_[start] == '\n') {
      ++start;
    }
    const std::size_t end = end_of_line(start, line);
    const std::size_t row_end = first_row.is_header ? end_of_row(start, line) : end;
    const std::string_view text = std::string_view(unparsed_).substr(start, row_end - start);
    if (text.find_first_not_of(" \t,;") != std::string_view::npos) {
      ++tried;
      for (const char separator : {',', ';', '\t'}) {
        const std::size_t score = score_line(text, separator, first_row);
        if (score > best_score) {
          best_score = score;
          best_start = start;
          best_line = line;
          separator_ = separator;
        }
      }
    }
    if (end == unparsed_.size() || end >= limits::row_bytes) break;
    start = end + 1;
  }

  if (best_score == 0 && first_row.is_header) {
    const std::string_view first_line = std::string_view(unparsed_).substr(0, end_of_line(0, 1));
    if (!utf8::is_valid(first_line)) throw error_at(name_, 1, "this is not UTF-8 text; save it as CSV in UTF-8");
    if (tried > 0) throw error_at(name_, 1, first_row.if_missing);
    if (stream_ended_) best_start = unparsed_.size();
  }
  unparsed_.erase(0, best_start);
  parser_.emplace(separator_, best_line);
}

bool CsvReader::next() {
  while (!parser_->next(cells_)) {
    if (!parser_->fault().empty()) throw error(parser_->fault());
    if (finished_) return false;
    finished_ = unparsed_.empty() && !read_more();
    finished_ ? parser_->finish() : parser_->feed(unparsed_);
    unparsed_.clear();
  }
  if (cells_.size() > width_) check_width();
  return true;
}

void CsvReader::check_width() {
  if (width_ == 0) width_ = cells_.size();
  if (std::all_of(cells_.begin() + width_, cells_.end(), [](std::string_view cell) { return cell.empty(); })) return;
  throw error("this row has " + std::to_string(cells_.size()) + " cells, but the header has " + std::to_string(width_) +
              "; put a cell that holds " + (separator_ == '\t' ? "a tab" : backticked({&separator_, 1})) +
              " in quotes");
}

std::optional<std::size_t> CsvReader::find_column(std::string_view name) const {
  const bool exact = std::ranges::find(cells_, name, trimmed) != cells_.end();
  std::optional<std::size_t> found;
  for (std::size_t column = 0; column < cells_.size(); ++column) {
    const std::string_view cell = trimmed(cells_[column]);
    if (exact ? cell != name : !equal_but_for_case(cell, name)) continue;
    if (found) throw error("two columns are named " + backticked(name));
    found = column;
  }
  return found;
}

InputError CsvReader::error(const std::string& cause) const { return error_at(name_, line(), cause); }

std::size_t count_named(const Cells& row, const std::vector<std::string_view>& names) {
  return std::ranges::count_if(names, [&](std::string_view name) {
    return std::ranges::any_of(row, [&](std::string_view cell) { return equal_but_for_case(trimmed(cell), name); });
  });
}

}  // namespace devs
