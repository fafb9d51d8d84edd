# shellcheck shell=bash
# Completion for supercall. _supercall_table, below, is generated from the program's own options.

_supercall() {
  local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} command=''
  local offers='' paths='' head='' offer
  ((COMP_CWORD == 1)) || command=${COMP_WORDS[1]}
  # Bash splits --option=value into three words.
  if [[ $word == = ]]; then
    word=''
  elif [[ $before == = ]]; then
    before=${COMP_WORDS[COMP_CWORD - 2]}
  fi

  if ! _supercall_table "$command $before"; then
    [[ $word == -* ]] || _supercall_table "$command ARGUMENT"
    [[ -n $paths$offers ]] || _supercall_table "$command OPTION"
  fi

  COMPREPLY=()
  [[ -z $paths ]] || compopt -o default 2>/dev/null
  [[ $word != *,* ]] || head=${word%,*},
  for offer in $offers; do
    [[ $head$offer != "$word"* ]] || COMPREPLY+=("$head$offer")
  done
}

complete -F _supercall supercall
