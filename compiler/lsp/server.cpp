#include "compiler/lsp/server.h"

#include "compiler/lsp/requests.h"
#include "compiler/syntax/format.h"
#include "compiler/syntax/parse.h"
#include "runtime/data/input_error.h"

namespace devsc::lsp {
namespace {

class Server {
 public:
  Server(const CheckOptions& options, std::string version) : version_(std::move(version)) {
    workspace_.options = options;
    workspace_.options.disk.has_only_plain_files = true;
    workspace_.options.parsed = &parsed_;
  }

  // Diagnostics wait for a pause, so that a burst of changes is checked once.
  bool run() {
    while (const std::optional<std::string> text = channel_.receive()) {
      const Json message = Json::parse(*text, nullptr, false);
      if (message.is_object() && message.contains("method") && message["method"] == "exit") break;
      handle(message);
      while (!unpublished_.empty() && !channel_.has_more()) publish(unpublished_.extract(unpublished_.begin()).value());
    }
    return is_shut_down_;
  }

 private:
  void handle(const Json& message) {
    if (message.is_object() && !message.contains("method")) return;
    Json reply{{"id", message.is_object() ? message.value("id", Json()) : Json()}};
    const auto refuse = [&](Refusal::Code code, const std::string& why) {
      reply["error"] = {{"code", code}, {"message", why}};
    };
    try {
      if (!message.is_object()) throw Refusal{Refusal::Unreadable, "this is no JSON object"};
      const Json parameters = message.value("params", Json::object());
      if (!message.contains("id")) return take_notice(message["method"], parameters);
      Json result = answer(message["method"], parameters);
      reply["result"] = std::move(result);
    } catch (const Refusal& refusal) {
      refuse(refusal.code, refusal.message);
    } catch (const Json::exception& error) {
      refuse(Refusal::BadParameters, error.what());
    } catch (const devs::InputError& error) {
      refuse(Refusal::Failed, error.fault());
    } catch (const std::exception& bug) {
      refuse(Refusal::Bug, std::string("internal error, which is a bug in devsc: ") + bug.what());
    }
    if (!message.is_object() || message.contains("id")) Channel::send(std::move(reply));
  }

  Disk::Texts& texts() { return workspace_.options.disk.given; }
  static std::string path_in(const Json& parameters) {
    return canonical_path(path_of(parameters.at("textDocument").at("uri")));
  }

  void take_notice(const std::string& method, const Json& parameters) {
    if (method == "textDocument/didOpen") {
      workspace_.uris[path_in(parameters)] = parameters["textDocument"]["uri"];
      set_text(path_in(parameters), parameters["textDocument"].at("text"));
    } else if (method == "textDocument/didChange" && texts().contains(path_in(parameters))) {
      for (const Json& change : parameters.at("contentChanges")) {
        std::string text = *texts().at(path_in(parameters));
        const std::size_t start = change.contains("range") ? offset_of(text, change["range"].at("start")) : 0;
        const std::size_t end = change.contains("range") ? offset_of(text, change["range"].at("end")) : text.size();
        set_text(path_in(parameters),
                 text.replace(start, std::max(start, end) - start, change.at("text").get<std::string>()));
      }
    } else if (method == "textDocument/didClose") {
      const std::string path = path_in(parameters);
      send_diagnostics(parameters["textDocument"]["uri"], Json::array());
      forget_users_of(path);
      texts().erase(path);
      workspace_.uris.erase(path);
      unpublished_.erase(path);
    } else if (method == "textDocument/didSave" || method == "workspace/didChangeWatchedFiles") {
      analyses_.clear();
      for (const auto& [path, uri] : workspace_.uris) unpublished_.insert(path);
    }
  }

  void set_text(const std::string& path, const std::string& text) {
    forget_users_of(path);
    texts()[path] = std::make_shared<const std::string>(normalise_source(text));
    unpublished_.insert(path);
  }

  void forget_users_of(const std::string& changed) {
    std::erase_if(analyses_, [&](const auto& entry) {
      const auto is_changed = [&](const auto& file) { return canonical_path(file.first) == changed; };
      const bool uses = entry.first == changed || std::ranges::any_of(entry.second->sources().disk.used(), is_changed);
      if (uses && texts().contains(entry.first)) unpublished_.insert(entry.first);
      return uses;
    });
  }

  Analysis& analysis_of(const std::string& path) {
    if (!analyses_.contains(path)) {
      auto analysis = std::make_unique<Analysis>(workspace_, path);
      analysis->elaborate();
      analyses_[path] = std::move(analysis);
    }
    return *analyses_[path];
  }

  static void send_diagnostics(const std::string& uri, Json diagnostics) {
    Channel::send({{"method", "textDocument/publishDiagnostics"},
                   {"params", {{"uri", uri}, {"diagnostics", std::move(diagnostics)}}}});
  }

  // A module of the library is checked only as part of a model.
  void publish(const std::string& path) {
    try {
      send_diagnostics(workspace_.uris.at(path),
                       workspace_.is_in_library(path) ? Json::array() : analysis_of(path).diagnostics());
    } catch (const std::exception& bug) {
      Channel::send({{"method", "window/logMessage"},
                     {"params", {{"type", 1}, {"message", std::string("cannot check the file: ") + bug.what()}}}});
    }
  }

  Json initialise(const Json& parameters) {
    for (const Json& folder : parameters.value("workspaceFolders", Json()))
      workspace_.folders.push_back(path_of(folder.at("uri")));
    if (const Json root = parameters.value("rootUri", Json()); root.is_string() && workspace_.folders.empty())
      workspace_.folders.push_back(path_of(root));
    return {{"serverInfo", {{"name", "devsc"}, {"version", version_}}},
            {"capabilities",
             {{"textDocumentSync", {{"openClose", true}, {"change", 1}, {"save", true}}},
              {"hoverProvider", true},
              {"definitionProvider", true},
              {"referencesProvider", true},
              {"renameProvider", {{"prepareProvider", true}}},
              {"documentSymbolProvider", true},
              {"documentFormattingProvider", true},
              {"codeActionProvider", {{"codeActionKinds", {"quickfix"}}}},
              {"completionProvider", {{"triggerCharacters", Json::array({".", "\"", "/"})}}},
              {"signatureHelpProvider", {{"triggerCharacters", Json::array({"(", ","})}}}}}};
  }

  Json quick_fixes(const std::string& path, const Json& range) {
    Json actions = Json::array();
    for (const Json& diagnostic : analysis_of(path).diagnostics()) {
      const Json& line = diagnostic["range"]["start"]["line"];
      if (!diagnostic.contains("data") || line < range.at("start").at("line") || line > range.at("end").at("line"))
        continue;
      actions.push_back(
          {{"title", diagnostic["data"]["title"]},
           {"kind", "quickfix"},
           {"diagnostics", Json::array({diagnostic})},
           {"edit", {{"changes", {{workspace_.uris.at(path), Json::array({diagnostic["data"]["edit"]})}}}}}});
    }
    return actions;
  }

  // A text with a syntax error stays as it is.
  static Json format(const std::string& path, const std::string& text) try {
    Sources sources;
    Diagnostics diagnostics(sources);
    const std::string laid_out = formatted(path, text, diagnostics);
    if (laid_out == text) return Json::array();
    const Location end = place_at(text, text.size(), sources.add(path, text, Origin::Disk));
    const Json range{{"start", {{"line", 0}, {"character", 0}}}, {"end", range_of(sources, end)["end"]}};
    return Json::array({{{"range", range}, {"newText", laid_out}}});
  } catch (const CompileFailure&) {
    return nullptr;
  }

  Json answer(const std::string& method, const Json& parameters) {
    if (method == "initialize") return initialise(parameters);
    is_shut_down_ = is_shut_down_ || method == "shutdown";
    if (method == "shutdown") return nullptr;
    const auto unknown = [&] { return Refusal{Refusal::UnknownMethod, "there is no method " + method}; };
    if (!method.starts_with("textDocument/")) throw unknown();
    const std::string asked = method.substr(method.find('/') + 1);
    const std::string path = path_in(parameters);
    if (!texts().contains(path)) throw Refusal{Refusal::Failed, path + " is not open"};
    const std::string& text = *texts().at(path);
    if (asked == "documentSymbol") return outline(analysis_of(path));
    if (asked == "codeAction") return quick_fixes(path, parameters.at("range"));
    if (asked == "formatting") return format(path, text);
    if (!parameters.contains("position")) throw unknown();
    const std::size_t offset = offset_of(text, parameters["position"]);
    const Location place = place_at(text, offset, Analysis::own_file);
    if (asked == "completion") return completion(workspace_, path, offset);
    if (asked == "signatureHelp") return signature_help(workspace_, path, offset);
    if (asked == "hover") return hover(analysis_of(path), place);
    if (asked == "definition") return definition(analysis_of(path), place);
    if (asked == "prepareRename") return prepare_rename(analysis_of(path), place);
    if (asked == "rename") return rename(workspace_, analysis_of(path), place, parameters.at("newName"));
    if (asked != "references") throw unknown();
    return references(workspace_, analysis_of(path), place,
                      parameters.value("context", Json::object()).value("includeDeclaration", true));
  }

  std::string version_;
  Channel channel_;
  ParsedFiles parsed_;
  Workspace workspace_;
  std::map<std::string, std::unique_ptr<Analysis>> analyses_;
  std::set<std::string> unpublished_;
  bool is_shut_down_ = false;
};

}  // namespace

bool serve(const CheckOptions& options, const std::string& version) { return Server(options, version).run(); }

}  // namespace devsc::lsp
