// Starts `devsc lsp` for Visual Studio Code.
const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

exports.activate = async (context) => {
  const settings = workspace.getConfiguration("devs");
  const args = ["lsp", ...settings.get("importFolders").flatMap((folder) => ["-I", folder])];
  const client = new LanguageClient(
    "devsc",
    { command: settings.get("compiler"), args },
    {
      documentSelector: [{ language: "devs" }],
      synchronize: { fileEvents: workspace.createFileSystemWatcher("**/*.devs") },
    },
  );
  context.subscriptions.push(client);
  await client.start();
};
