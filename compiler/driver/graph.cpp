#include "compiler/driver/graph.h"

#include <fmt/format.h>

#include <set>

namespace devsc {
namespace {

constexpr std::size_t largest_drawn_array = 8;
constexpr std::size_t most_nodes = 400;  // past this, coupled models are drawn closed

std::string escaped(const std::string& text) {
  std::string safe;
  for (const char letter : text) safe += letter == '<' ? "&lt;" : letter == '>' ? "&gt;" : std::string(1, letter);
  return safe;
}

class DotDrawing {
 public:
  DotDrawing(const Closure& closure, bool flat)
      : closure_(closure), network_(*closure.network), flat_(flat), stand_ins_(network_.instances.size()) {}

  std::string run() {
    choose_what_to_draw();
    out_ =
        "digraph model {\n  rankdir=LR;\n  nodesep=0.5;\n  fontname=Helvetica;\n"
        "  node [fontname=Helvetica, fontsize=11];\n"
        "  edge [color=\"#52606d\", arrowsize=0.7];\n";
    draw(root_instance, network_.model_of(root_instance).name);
    for (std::size_t index = 0; index < network_.instances.size(); ++index) add_edges(InstanceId(index));
    for (const std::string& edge : edges_) out_ += edge;
    return out_ + "}\n";
  }

 private:
  bool is_large(InstanceId id) const {
    return network_.array(network_[id].parent, network_[id].declaration).elements.size() > largest_drawn_array;
  }

  // The elements of a large array are drawn as one box for each model among them.
  InstanceId first_alike(InstanceId id) {
    const Instance& instance = network_[id];
    return first_alike_.try_emplace({instance.parent, instance.declaration, instance.model}, id).first->second;
  }

  // Level by level, so that what is left closed is what lies deepest.
  void choose_what_to_draw() {
    std::vector<InstanceId> queue{root_instance};
    for (std::size_t next = 0; next < queue.size(); ++next) {
      const InstanceId id = queue[next];
      if (network_.model_of(id).atomic || (next > 0 && (is_large(id) || queue.size() > most_nodes))) continue;
      opened_.insert(id);
      for (const InstanceId child : network_.children(id)) {
        if (!is_large(child) || first_alike(child) == child) queue.push_back(child);
      }
    }
    stand_ins_[0] = root_instance;
    for (std::size_t index = 1; index < stand_ins_.size(); ++index) {
      const Instance& instance = network_.instances[index];
      stand_ins_[index] = !opened_.contains(instance.parent) ? stand_ins_[instance.parent.index()]
                          : is_large(InstanceId(index))      ? first_alike(InstanceId(index))
                                                             : InstanceId(index);
    }
  }

  std::string port_label(InstanceId id, const Port& port) const {
    return port.length_field ? fmt::format("{}[{}]", port.name, network_.port_length(id, port)) : port.name;
  }

  void draw(InstanceId id, const std::string& name) {
    const Model& model = network_.model_of(id);
    if (!opened_.contains(id)) return draw_box(id, name);
    const bool framed = !flat_ || id == root_instance;
    if (framed) {
      // The margin keeps arrows that lead backwards inside the frame.
      out_ += fmt::format(
          "subgraph cluster{} {{\n  label=<<b>{}</b>{}>;\n  labeljust=l;\n  style=rounded;\n"
          "  margin=28;\n  color=\"#9aa5b1\";\n",
          id.index(), escaped(name), id == root_instance ? "" : " " + escaped(model.name));
      for (const bool output : {false, true}) {
        const std::vector<Port>& ports = output ? model.outputs : model.inputs;
        for (std::uint32_t port = 0; port < ports.size(); ++port) {
          out_ +=
              fmt::format("  {} [label=\"{}\", shape=cds, style=filled, fillcolor=\"#f5f7fa\", color=\"#9aa5b1\"];\n",
                          anchor({id, output, port}), port_label(id, ports[port]));
        }
      }
    }
    // Where the arrows of `new` and `delete` end.
    if (network_.is_pattern(id)) out_ += fmt::format("  c{} [shape=plain, label=\"{}\"];\n", id.index(), name);
    for (const InstanceId child : network_.children(id)) {
      if (stand_ins_[child.index()] == child) draw(child, child_name(child));
    }
    if (framed) out_ += "}\n";
  }

  std::string child_name(InstanceId child) const {
    std::string name = network_.path(child);
    if (!flat_) name.erase(0, name.rfind('.') + 1);
    if (!is_large(child)) return name;
    if (network_.declaration_of(child).models.size() > 1) return name + " and its like";
    std::vector<Int> sizes;
    for (const Extent& extent : network_.array(network_[child].parent, network_[child].declaration).extents)
      sizes.push_back(extent.size);
    return fmt::format("{} ({})", name.substr(0, name.rfind('[')), fmt::join(sizes, " &times; "));
  }

  void draw_box(InstanceId id, const std::string& name) {
    const Model& model = network_.model_of(id);
    const bool many = id != root_instance && (is_large(id) || network_.is_pattern(id));
    std::string rows = fmt::format("<tr><td colspan=\"2\" bgcolor=\"{}\"><b>{}</b><br/>{}</td></tr>",
                                   model.atomic ? "#d9e8fb" : "#e4e7eb", name, escaped(model.name));
    for (std::size_t row = 0; row < std::max(model.inputs.size(), model.outputs.size()); ++row) {
      const auto cell = [&](const std::vector<Port>& ports, char side, const char* alignment) {
        return row >= ports.size() ? "<td></td>"
                                   : fmt::format("<td port=\"{}{}\" align=\"{}\">{}</td>", side, row, alignment,
                                                 port_label(id, ports[row]));
      };
      rows += "<tr>" + cell(model.inputs, 'i', "left") + cell(model.outputs, 'o', "right") + "</tr>";
    }
    out_ += fmt::format(
        "  c{} [shape=plain, label=<<table border=\"{}\" color=\"#52606d\" cellborder=\"0\" cellspacing=\"0\" "
        "cellpadding=\"4\">{}</table>>];\n",
        id.index(), many ? 3 : 1, rows);
  }

  std::string anchor(const Endpoint& port) const {
    const InstanceId drawn = stand_ins_[port.instance.index()];
    const char side = port.output ? 'o' : 'i';
    if (opened_.contains(drawn)) return fmt::format("c{}{}{}", drawn.index(), side, port.port);
    if (network_[drawn].parent != network_[port.instance].parent) return fmt::format("c{}", drawn.index());
    return fmt::format("c{}:{}{}:{}", drawn.index(), side, port.port, port.output ? 'e' : 'w');
  }

  // The outermost closed component that holds this one, or else itself.
  InstanceId box_around(InstanceId id) const {
    while (id != root_instance && !opened_.contains(network_[id].parent)) id = network_[id].parent;
    return id;
  }

  void add_edge(const Endpoint& from, const Endpoint& to, bool computes) {
    const InstanceId source = stand_ins_[from.instance.index()];
    const InstanceId target = stand_ins_[to.instance.index()];
    const InstanceId box = box_around(from.instance);
    const bool inside_one_box = box != from.instance && box == box_around(to.instance);
    if (inside_one_box || !seen_.emplace(source, from.output, from.port, target, to.output, to.port).second) return;
    edges_.insert(fmt::format("  {} -> {}{};\n", anchor(from), anchor(to), computes ? " [style=dashed]" : ""));
  }

  void add_route(const Endpoint& from, const Route& route, bool computes) {
    if (route.kind == Route::Input || route.kind == Route::Output) return add_edge(from, route.at, computes);
    if (route.kind == Route::Stage && !route.link->target) add_open_link(from, *route.link);
    closure_.for_each_route_after(
        route, [&](const Route& next) { add_route(from, next, computes || route.kind == Route::Stage); });
  }

  void add_open_link(const Endpoint& from, const Link& link) {
    const Coupling& coupling = network_.coupling(link);
    const std::uint32_t fixed_target = coupling.captures_position() ? link.captures : 0;
    const InstanceId source = stand_ins_[from.instance.index()];
    if (!open_seen_.emplace(source, from.output, from.port, stand_ins_[link.instance.index()], &coupling, fixed_target)
             .second)
      return;
    for (const Endpoint& target : network_.possible_targets(link)) {
      if (!flat_) add_edge(from, target, true);
      if (flat_) closure_.for_each_route_into(target, [&](const Route& next) { add_route(from, next, true); });
    }
    if (coupling.action != Coupling::New && coupling.action != Coupling::Delete) return;
    for (const InstanceId pattern : network_.array(link.instance, *coupling.target.component).elements) {
      const InstanceId drawn = stand_ins_[pattern.index()];
      if (drawn != pattern) continue;
      edges_.insert(fmt::format("  {} -> c{} [style=dotted, label=\"{}\", fontname=Helvetica, fontsize=10];\n",
                                anchor(from), drawn.index(), coupling.action == Coupling::New ? "new" : "delete"));
    }
  }

  void add_edges(InstanceId id) {
    if (!opened_.contains(root_instance)) return;
    const Model& model = network_.model_of(id);
    for (const bool output : {false, true}) {
      if (flat_ && (output ? !model.atomic : id != root_instance)) continue;
      if (!flat_ && !opened_.contains(output && id != root_instance ? network_[id].parent : id)) continue;
      const std::vector<Port>& ports = output ? model.outputs : model.inputs;
      for (Endpoint from{id, output}; from.port < ports.size(); ++from.port) {
        for (from.index = 0; from.index < network_.port_length(id, ports[from.port]); ++from.index) {
          if (flat_) closure_.for_each_route_from(from, [&](const Route& route) { add_route(from, route, false); });
          for (const Link& link : flat_ ? std::span<const Link>() : network_.links_from(network_.port_id(from))) {
            link.target ? add_edge(from, network_.target(link), network_.coupling(link).computes())
                        : add_open_link(from, link);
          }
        }
      }
    }
  }

  const Closure& closure_;
  const Network& network_;
  bool flat_;
  std::set<InstanceId> opened_;
  std::vector<InstanceId> stand_ins_;  // the node or frame that is drawn for each instance
  std::set<std::tuple<InstanceId, bool, std::uint32_t, InstanceId, bool, std::uint32_t>> seen_;
  std::set<std::tuple<InstanceId, bool, std::uint32_t, InstanceId, const Coupling*, std::uint32_t>> open_seen_;
  std::map<std::tuple<InstanceId, std::uint32_t, ModelId>, InstanceId> first_alike_;
  std::set<std::string> edges_;
  std::string out_;
};

}  // namespace

std::string to_dot(const Closure& closure, bool flat) { return DotDrawing(closure, flat).run(); }

}  // namespace devsc
