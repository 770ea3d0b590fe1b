#include "runtime/host/terminal.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

namespace devs {
namespace {

constexpr std::chrono::milliseconds first_delay{500};
constexpr std::chrono::milliseconds refresh_period{200};
constexpr const char* erase_line = "\r\x1b[K";

std::size_t count_characters(const std::string& utf8) {
  return std::ranges::count_if(utf8, [](unsigned char byte) { return (byte & 0xc0) != 0x80; });
}

std::size_t terminal_width() {
  winsize size = {};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

std::string aligned(const TextRows& rows) {
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t column = 0; column < row.size(); ++column) {
      widths[column] = std::max(widths[column], count_characters(row[column]));
    }
  }
  std::string text;
  for (const auto& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      text += row[column];
      if (column + 1 < row.size()) text.append(widths[column] - count_characters(row[column]) + 2, ' ');
    }
    text += '\n';
  }
  return text;
}

std::string grouped(Word count) {
  std::string digits = std::to_string(count);
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return digits;
}

std::string counted(Word count, const std::string& noun) {
  return grouped(count) + " " + noun + (count == 1 ? "" : "s");
}

void tell(const std::string& text) { std::fwrite(text.data(), 1, text.size(), stderr); }

std::string duration_text(double seconds) {
  constexpr Int minute = 60, hour = 60 * minute, day = 24 * hour;
  if (seconds > 365 * day) return "more than a year";
  const auto whole = static_cast<Int>(std::ceil(seconds));
  if (whole >= day) return std::to_string(whole / day) + "d " + std::to_string(whole % day / hour) + "h";
  if (whole >= hour) return std::to_string(whole / hour) + "h " + std::to_string(whole % hour / minute) + "min";
  if (whole >= minute) return std::to_string(whole / minute) + "min " + std::to_string(whole % minute) + "s";
  return std::to_string(whole) + "s";
}

ProgressLine::ProgressLine(bool quiet) : enabled_(!quiet && isatty(STDERR_FILENO) != 0), due_(start_ + first_delay) {}

void ProgressLine::show(const std::string& state, std::optional<double> fraction) {
  const Clock::time_point now = Clock::now();
  std::string line = state;
  if (fraction && *fraction > 0) {
    const double seconds_left = std::chrono::duration<double>(now - start_).count() * (1 - *fraction) / *fraction;
    line = std::to_string(static_cast<int>(100 * *fraction)) + "%, " + duration_text(seconds_left) + " left: " + state;
  }
  tell(erase_line + line.substr(0, terminal_width() - 1));
  visible_ = true;
  due_ = now + refresh_period;
}

void ProgressLine::erase() {
  tell(erase_line);
  visible_ = false;
}

}  // namespace devs
