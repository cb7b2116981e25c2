# shellcheck shell=bash
# Completion for bash. Every word comes from the command's own help.

_tectum_first_words() {
  sed -n 's/^  \([a-z][a-z_0-9-]*\) .*/\1/p'
}

_tectum() {
  local tectum=${1/#\~/$HOME} word=$2 previous=$3 command=${COMP_WORDS[1]} choices=
  # Bash splits `--option=value` at the sign.
  [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}
  if ((COMP_CWORD == 1)); then
    choices="$("$tectum" --help | _tectum_first_words) --help --version"
  elif [[ $word == -* ]]; then
    choices=$("$tectum" "$command" --help 2>/dev/null | grep -oP '^  (-., )?\K--[a-z-]+')
  elif [[ $command == new && $previous == --from ]]; then
    choices=$("$tectum" new --list | sed 's/ .*//; p; s|.*/||')
  elif [[ $previous == --* ]]; then
    choices=$("$tectum" "$command" --help 2>/dev/null |
      sed -n "s/^  ${previous//[^a-z-]/}=\([a-z]*|[a-z|-]*\) .*/\1/p" | tr '|' ' ')
  elif [[ $command == blocks ]]; then
    choices=$("$tectum" blocks | _tectum_first_words)
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

# Where nothing else fits, file names do.
complete -o default -F _tectum tectum
