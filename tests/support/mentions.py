"""Ways to write a file's name in a prompt. The guard and the real client are both held to them."""

READ = ["@{}", "@./{}", "@src/../{}", "@~/code/shop/{}", '@"{}"', "@{}#L1-2", '@"{}#L1"']
READ += ["@{},", "@{}?", "@{})", "@{}/", "\n```\n@{}\n```", "。@{}", "@{}を見て"]
NOT_READ = ["{}", '"@{}"', "(@{})", "`@{}`", "a@{}", "@'{}'", "@{}:1", "@{}'s"]
