let s:user_cpoptions = &cpoptions
set cpoptions&vim

let s:period_seconds = 30
let s:usual_folders = ['~/.local/bin', '~/.cargo/bin',
      \ '/opt/homebrew/bin', '/usr/local/bin', '/home/linuxbrew/.linuxbrew/bin']

let s:jobs = {}
let s:touched_at = 0
let s:bird = ''
let s:bird_is_stale = 1

" The bird on one row, or ''. It never waits: the status line is redrawn when the answer comes.
function! canary#line() abort
  if s:bird_is_stale && exists('*timer_start') && (has('job') || has('nvim-0.6'))
    let s:bird_is_stale = 0
    call timer_start(0, function('s:FetchBird'))
  endif
  return s:bird
endfunction

function! canary#listen(timer) abort
  if has('nvim')
    lua require('canary.keys').listen()
  else
    augroup canary
      autocmd!
      autocmd CursorMoved,CursorMovedI * call canary#on_input()
    augroup END
  endif
endfunction

function! canary#on_input() abort
  if abs(localtime() - s:touched_at) >= s:period_seconds && s:HasScreen()
    let s:touched_at = localtime()
    call s:Run('touch', function('s:Ignore'))
  endif
endfunction

function! s:HasScreen() abort
  return has('nvim') ? !empty(nvim_list_uis()) : has('gui_running') || has('ttyout')
endfunction

function! s:Ignore(rows) abort
endfunction

function! s:FetchBird(timer) abort
  call timer_start(s:period_seconds * 1000, function('s:ExpireBird'))
  if !s:Run('line', function('s:ShowBird'))
    call s:ShowBird([])
  endif
endfunction

" The redraw calls canary#line() if a status line still holds it; otherwise the polling ends here.
function! s:ExpireBird(timer) abort
  let s:bird_is_stale = 1
  call s:RedrawStatusLines()
endfunction

function! s:ShowBird(rows) abort
  let s:bird = get(a:rows, 0, '')
  call s:RedrawStatusLines()
endfunction

" Unlike :redrawstatus, setting an option leaves a message or a prompt on the screen.
function! s:RedrawStatusLines() abort
  noautocmd let &ruler = &ruler
endfunction

function! s:FindCanary() abort
  let files = empty(get(g:, 'canary_path'))
        \ ? map(s:usual_folders + split($PATH, ':'), 'v:val . "/canary"')
        \ : [g:canary_path]
  for file in files
    let file = file =~# '^\~/' ? $HOME . file[1:] : file
    " A relative path could name a program in whatever project is open.
    if file =~# '^/' && executable(file) == 1
      return file
    endif
  endfor
  return ''
endfunction

" Returns whether canary was started. A call that still hangs a period later is ended first.
function! s:Run(subcommand, on_rows) abort
  let command = [s:FindCanary(), a:subcommand]
  if empty(command[0])
    return 0
  endif
  try
    if has_key(s:jobs, a:subcommand)
      call s:Stop(remove(s:jobs, a:subcommand))
    endif
    let s:jobs[a:subcommand] = s:Start(command, a:on_rows)
    return 1
  catch
    return 0
  endtry
endfunction

if has('nvim')
  function! s:Start(command, on_rows) abort
    return jobstart(a:command, {'stdout_buffered': 1, 'on_stdout': function('s:PassRows', [a:on_rows])})
  endfunction

  function! s:PassRows(on_rows, job, rows, stream) abort
    call a:on_rows(a:rows)
  endfunction

  function! s:Stop(job) abort
    call jobstop(a:job)
  endfunction
else
  function! s:Start(command, on_rows) abort
    let options = {'in_io': 'null', 'err_io': 'null', 'close_cb': function('s:PassRows', [a:on_rows])}
    if &encoding !=# 'utf-8' && has('patch-8.0.0902')
      let options.env = {'CANARY_ASCII': '1'}
    endif
    return job_start(a:command, options)
  endfunction

  function! s:PassRows(on_rows, channel) abort
    call a:on_rows(ch_status(a:channel) ==# 'buffered' ? [ch_read(a:channel, {'timeout': 0})] : [])
  endfunction

  function! s:Stop(job) abort
    if job_status(a:job) ==# 'run'
      call job_stop(a:job, 'kill')
    endif
  endfunction
endif

let &cpoptions = s:user_cpoptions
unlet s:user_cpoptions
