" Tells canary that you are typing. See :help canary.

" A build without +eval skips the whole of an :if.
if !exists('g:loaded_canary') && has('timers') && (has('job') || has('nvim-0.6'))
  let g:loaded_canary = 1

  " A timer fires only once the editor waits for a key, which a script never lets it do.
  if v:vim_did_enter
    call timer_start(0, 'canary#listen')
  else
    augroup canary
      autocmd!
      autocmd VimEnter * call timer_start(0, 'canary#listen')
    augroup END
  endif
endif
