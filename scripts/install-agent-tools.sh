#!/usr/bin/env bash
# Installs the MCP checkers and the real AI hosts that test/mcp and test/hosts drive, into the cache folder.
# It does nothing when they are there already. Name some of them to install only those.
set -euo pipefail

if [ "$(uname)" = Darwin ]; then cache=$HOME/Library/Caches; else cache=${XDG_CACHE_HOME:-$HOME/.cache}; fi
tools=$cache/parrotscribe/agent-tools

package_of() {
  case $1 in
    conformance) echo @modelcontextprotocol/conformance@0.2.0-alpha.12 ;;
    inspector) echo @modelcontextprotocol/inspector@2.19.0 ;;
    codex) echo @openai/codex@0.177.4 ;;
    gemini) echo @google/gemini-cli@0.72.0 ;;
    memory) echo @modelcontextprotocol/server-memory@2026.8.31 ;;
    tokenizer) echo gpt-tokenizer@3.4.0 ;;
    *) echo "There is no tool called $1." >&2 && return 1 ;;
  esac
}

# The checkers need Node 22 or later, whatever the product runs on.
install_node() {
  [ -x "$tools/node/bin/node" ] && return
  if [ "$(node -p 'parseInt(process.versions.node)')" -ge 22 ]; then
    mkdir -p "$tools/node/bin" && ln -sf "$(node -p process.execPath)" "$tools/node/bin/node"
  else
    micromamba create --yes --quiet --prefix "$tools/node" --channel conda-forge nodejs=24
  fi
}

[ $# -gt 0 ] || set -- node conformance inspector codex gemini
for name; do
  if [ "$name" = node ]; then install_node && continue; exit 1; fi
  package=$(package_of "$name")
  [ "$(cat "$tools/$name/installed" 2>/dev/null)" = "$package" ] && continue
  mkdir -p "$tools/$name"
  npm install --prefix "$tools/$name" --ignore-scripts --no-audit --no-fund --loglevel=error "$package" >&2
  echo "$package" >"$tools/$name/installed"
done
