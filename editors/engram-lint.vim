" Save as compiler/engram-lint.vim in your runtime path. Then :compiler engram-lint and :make.
let current_compiler = "engram-lint"
setlocal makeprg=engram-lint
setlocal errorformat=%f:%l:%v:\ %trror:\ %m,%f:%l:%v:\ %tarning:\ %m,%f:%l:%v:\ %tote:\ %m,%-G%.%#
