#compdef whofreed
# The command itself knows its options: see analyzer/manual/completion.h.
local -a answer=("${(@f)$(${~words[1]} --complete "${(@Q)words[2,CURRENT-1]}" "$PREFIX" 2> /dev/null)}")

if [[ $answer[1] == program\ * ]]; then
  local -i skipped=$((${answer[1]#program } + 1))
  shift $skipped words
  ((CURRENT -= skipped))
  _normal
  return
fi
compset -P 1 '--*='
case $answer[1] in
  words)
    shift answer
    compadd -S '' -- ${(M)answer:#*=} || compadd -a answer
    ;;
  files) _files ;;
  folders) _files -/ ;;
  pids) _pids ;;
esac
