"""The language server. It needs the `lsp` extra, and nothing else imports it."""
