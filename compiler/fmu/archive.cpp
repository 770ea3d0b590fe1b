#include <minizip/zip.h>

#include <cerrno>

#include "compiler/fmu/fmu.h"
#include "runtime/data/messages.h"

namespace devsc {

void write_unit(const std::string& path, const devs::ModelInfo& model, const std::string& identifier,
                std::string_view library, std::string_view notices) {
  const std::string description = describe_unit(model, identifier);
  const std::pair<std::string, std::string_view> members[] = {{"modelDescription.xml", description},
                                                              {"binaries/x86_64-linux/" + identifier + ".so", library},
                                                              {"documentation/licenses/license.txt", notices}};
  // The earliest date that the format has, so that two builds are the same.
  const zip_fileinfo about{.tmz_date = {0, 0, 0, 1, 0, 1980}, .dosDate = 0, .internal_fa = 0, .external_fa = 0};
  zipFile archive = zipOpen64(path.c_str(), APPEND_STATUS_CREATE);
  bool is_written = archive != nullptr;
  for (const auto& [name, bytes] : members) {
    is_written = is_written &&
                 zipOpenNewFileInZip(archive, name.c_str(), &about, nullptr, 0, nullptr, 0, nullptr, Z_DEFLATED,
                                     Z_DEFAULT_COMPRESSION) == ZIP_OK &&
                 zipWriteInFileInZip(archive, bytes.data(), bytes.size()) == ZIP_OK &&
                 zipCloseFileInZip(archive) == ZIP_OK;
  }
  if (zipClose(archive, nullptr) != ZIP_OK || !is_written) throw devs::cannot("write", "the unit", errno);
}

}  // namespace devsc
