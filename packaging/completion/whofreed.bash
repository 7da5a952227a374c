# shellcheck shell=bash
# Completion for whofreed. The command itself knows its options: see analyzer/manual/completion.h.
_whofreed() {
  local typed=$2 words=() starts=() answer index
  # bash has split the words at = and : too.
  for ((index = 1; index <= COMP_CWORD; ++index)); do
    local word=${COMP_WORDS[index]}
    if ((index > 1)) && [[ $word == [=:] || (${COMP_WORDS[index - 1]} == [=:] && -n $word) ]]; then
      words[-1]+=$word
    else
      words+=("$word")
      starts+=("$index")
    fi
  done
  mapfile -t answer < <("${1/#\~\//$HOME/}" --complete "${words[@]}" 2> /dev/null)

  COMPREPLY=()
  case ${answer[0]-} in
    words)
      COMPREPLY=("${answer[@]:1}")
      [[ ${COMPREPLY[0]-} != *= ]] || compopt -o nospace
      ;;
    files) compopt -o default ;;
    folders) compopt -o dirnames ;;
    pids)
      local pids=(/proc/[0-9]*)
      mapfile -t COMPREPLY < <(compgen -W "${pids[*]#/proc/}" -- "$typed")
      ;;
    program\ *)
      local start=${starts[${answer[0]#program }]}
      if declare -F _command_offset > /dev/null; then
        _command_offset "$start"
      elif ((start == COMP_CWORD)) && [[ $typed != */* ]]; then
        mapfile -t COMPREPLY < <(compgen -c -- "$typed")
      else
        compopt -o default
      fi
      ;;
  esac
}
complete -F _whofreed whofreed
