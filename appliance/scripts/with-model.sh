#!/usr/bin/env bash
# Runs a command with OLLAMA_HOST and DESKHAND_MODEL naming a working model. It uses a reachable Ollama, or else
# starts one for as long as the command runs. When no model can be had, the command runs without DESKHAND_MODEL.
# With DESKHAND_EMBEDDER naming a sentence-transformers model on Hugging Face, it sets DESKHAND_EMBEDDING_MODEL too.
set -uo pipefail
here=$(dirname "$0")
cache=${DESKHAND_CACHE:?run this through make}
wanted=${DESKHAND_MODEL:-qwen3.5:4b}
fallbacks=${DESKHAND_FALLBACK_MODELS:-Qwen/Qwen2.5-1.5B-Instruct HuggingFaceTB/SmolLM2-1.7B-Instruct Qwen/Qwen2.5-0.5B-Instruct HuggingFaceTB/SmolLM2-135M-Instruct}
# A model that was asked for by name is not replaced by another.
if [[ -n ${DESKHAND_MODEL:-} && -z ${DESKHAND_FALLBACK_MODELS:-} ]]; then fallbacks=; fi
unset DESKHAND_MODEL

export OLLAMA_HOST=${OLLAMA_HOST:-127.0.0.1:11434} PATH=$PATH:$cache/ollama/bin
url=$OLLAMA_HOST
[[ $url == *://* || $url =~ :[0-9]+$ ]] || url=$url:11434

ask() { curl --silent --fail --noproxy '*' --output /dev/null "$url/api/$1" "${@:2}"; }
has() { ask show --data "{\"model\": \"$1\"}"; }
name_of() { basename "${1,,}"; }

start_ollama() {
  "$here/install.sh" ollama && mkdir -p "$cache" || return
  echo "Starting Ollama with its cloud features off. Its log is $cache/ollama.log"
  OLLAMA_NO_CLOUD=1 ollama serve >"$cache/ollama.log" 2>&1 &
  ollama_pid=$!
  trap 'kill "$ollama_pid" 2>/dev/null; wait' EXIT
  ask version --retry 30 --retry-delay 1 --retry-connrefused
}

pull() {
  [[ ${DESKHAND_PULL:-yes} == yes ]] || return
  echo "Pulling $wanted from Ollama's library"
  if command -v ollama >/dev/null; then ollama pull "$wanted"; else ask pull --data "{\"model\": \"$wanted\", \"stream\": false}"; fi
}

# import_from_hugging_face REPOSITORY QUANTIZATION FILE... takes the files that only its kind of model has.
import_from_hugging_face() {
  local source=${HF_ENDPOINT:-https://huggingface.co}/$1/resolve/main folder file
  folder=$cache/downloads/$(name_of "$1")
  curl --silent --fail --location --connect-timeout 10 --create-dirs --output "$folder/config.json" "$source/config.json" || return
  echo "Downloading $1 from Hugging Face"
  for file in "${@:3}" tokenizer_config.json tokenizer.json model.safetensors; do
    curl --fail --location --progress-bar --retry 3 --create-dirs --output "$folder/$file" "$source/$file" || return
  done
  "$here/../../bin/deskhand" models import "$folder" --quantize "$2" && rm -r "$folder"
}

# What is already loaded wins, so a second start needs no network.
find_model() {
  local repository
  for model in "$wanted" $(for repository in $fallbacks; do name_of "$repository"; done); do
    # The smoke test's tiny model is the last resort, not a reason to stop looking.
    if [[ $model == "$wanted" || $model != *135m* ]] && has "$model"; then return; fi
  done
  if model=$wanted && pull; then return; fi
  for repository in $fallbacks; do
    if model=$(name_of "$repository") && { has "$model" || import_from_hugging_face "$repository" q8_0 generation_config.json; }; then return; fi
  done
  return 1
}

if { ask version --max-time 5 || start_ollama; } && find_model; then
  echo "Using the model $model at $OLLAMA_HOST"
  export DESKHAND_MODEL=$model
else
  echo "No model could be set up. Load one with 'deskhand models import DIR'; docs/models.md says how." >&2
fi

if [[ -n ${DESKHAND_EMBEDDER:-} ]] && embedder=$(name_of "$DESKHAND_EMBEDDER") &&
  { has "$embedder" || import_from_hugging_face "$DESKHAND_EMBEDDER" "" modules.json 1_Pooling/config.json; }; then
  export DESKHAND_EMBEDDING_MODEL=$embedder
fi

# The command runs as a child, so that a signal reaches it and the Ollama that was started here ends after it.
"$@" &
command_pid=$!
trap 'kill "$command_pid" 2>/dev/null' INT TERM
while kill -0 "$command_pid" 2>/dev/null; do wait "$command_pid"; done
wait "$command_pid"
