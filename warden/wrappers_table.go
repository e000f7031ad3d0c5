package warden

const (
	containerEngines = "docker podman nerdctl finch docker-compose podman-compose"
	containerOptions = "-a -c -e -f -h -H -l -m -p -u -v -w --add-host --attach --cap-add --cap-drop --cgroupns --cidfile " +
		"--config --context --cpus --cpuset-cpus --device --dns --entrypoint --env --env-file --expose --file --gpus --group-add " +
		"--health-cmd --host --hostname --index --ip --ipc --label --link --log-driver --log-opt --memory --mount --name --net " +
		"--network --pid --pids-limit --platform --pod --profile --project-directory --project-name --publish --pull --restart " +
		"--runtime --secret --security-opt --shm-size --stop-signal --sysctl --tmpfs --ulimit --user --userns --uts --volume " +
		"--volumes-from --workdir"
	gitOptions = "-C -c --git-dir --work-tree --namespace"
	sshOptions = "-B -b -c -D -E -e -F -I -i -J -L -l -m -O -P -p -Q -R -S -W -w"
)

// wrappers are the programs that run other programs. A program's first entry that runs anything counts.
var wrappers = []wrapper{
	// Privilege.
	{programs: "sudo doas pkexec run0 gsudo sudo-rs", rest: aCommandOrShell, unless: "-l --list -V -v -k -K -e", folder: "-D --chdir",
		valued: "-u -g -h -p -C -D -R -r -t -T -U --user --group --host --prompt --chdir --role --type"},
	{programs: "runuser", valued: "-u -g -G -s --user", scripts: "-c --command", rest: afterDashes},
	{programs: "su sg", valued: "-s --shell -g -G", scripts: "-c --command --session-command", rest: notRun},
	{programs: "gosu su-exec setuidgid chroot", valued: "--userspec --groups", skip: 1, rest: aCommandOrShell},
	{programs: "nsenter", valued: "-t --target -S -G"},
	{programs: "unshare setpriv", valued: "-S -G -R -w --reuid --regid --groups"},
	{programs: "systemd-run", valued: "-u --unit -p --property -E --setenv -M -H --uid --gid --slice --description --on-calendar --on-active"},

	// Builtins and process settings.
	{programs: "command", unless: "-v -V"},
	{programs: "exec", valued: "-a"},
	{programs: "trap", rest: aScript, unless: "-l -p"},
	{programs: "env", valued: "-u --unset -C --chdir -P", folder: "-C --chdir", scripts: "-S --split-string"},
	{programs: "builtin noglob nocorrect nohup setsid busybox toybox coreutils unbuffer chronic eatmydata fakeroot torsocks torify " +
		"firejail prlimit valgrind catchsegv cross-env dbus-launch dbus-run-session winpty start call start-process saps invoke-command"},
	{programs: "nice ionice", valued: "-n -c --adjustment --class --classdata", unless: "-p"},
	{programs: "time gtime", valued: "-f -o --format --output", output: "-o --output"},
	{programs: "timeout gtimeout", valued: "-s -k --signal --kill-after", skip: 1},
	{programs: "taskset chrt setarch faketime", skip: 1, unless: "-p"},
	{programs: "stdbuf", valued: "-i -o -e"},
	{programs: "flock", valued: "-w --timeout -E", scripts: "-c --command", skip: 1},
	{programs: "caffeinate", valued: "-t -w"},
	{programs: "strace ltrace dtruss", valued: "-e -o -p -s -u -E -P -a -I", output: "-o"},
	{programs: "proxychains proxychains4 sandbox-exec rlwrap", valued: "-f -p -n"},
	{programs: "xvfb-run", valued: "-n -s -e -f"},
	{programs: "sshpass", valued: "-p -f -d -P"},
	{programs: "wsl", valued: "-d -u --distribution --user --cd"},
	{programs: "ip", after: "netns exec", skip: 1},
	{programs: "perf", after: "stat|record|trace", valued: "-e -o -p -F -r"},

	// Programs that take shell code.
	{programs: "watch", valued: "-n --interval", rest: aScript},
	{programs: "watchexec entr", valued: "-e -w -i -f --exts --watch", rest: aScript},
	{programs: "hyperfine", valued: "-w -r -m -M -n --warmup --runs --export-json --export-markdown", scripts: "-p --prepare -s --setup -c --cleanup", rest: aScript},
	{programs: "script", scripts: "-c --command", rest: notRun},
	{programs: "nix-shell", scripts: "--run --command", rest: notRun},
	{programs: "nodemon", scripts: "-x --exec", rest: notRun},
	{programs: "tmux", after: "new|new-session|new-window|neww|split-window|splitw|run-shell|run|send-keys|send|respawn-pane",
		valued: "-s -t -n -c -L -S -x -y -e -p", rest: aScript},
	{programs: "screen", valued: "-S -c -p -t -r -x -X", unless: "-l"},
	{programs: "ssh autossh mosh", valued: sshOptions, scripts: "-o", skip: 1, rest: aScript},
	{programs: "vagrant", after: "ssh", scripts: "-c --command", rest: notRun},
	{programs: "gcloud", after: "compute ssh", scripts: "--command", rest: afterDashes},
	{programs: "tar gtar bsdtar", scripts: "--to-command --checkpoint-action --use-compress-program --rsh-command", rest: notRun},
	{programs: "rsync", scripts: "-e --rsh --rsync-path", rest: notRun},
	{programs: "rg", scripts: "--pre", rest: notRun},
	{programs: "sort", scripts: "--compress-program", rest: notRun},
	{programs: "split", scripts: "--filter", rest: notRun},
	{programs: "man", scripts: "-P --pager", rest: notRun},
	{programs: "zip", scripts: "-tt --unzip-command", rest: notRun},
	{programs: "forfiles", after: "/c", rest: aScript},
	{programs: "git", after: "rebase|difftool", valued: gitOptions, scripts: "-x --exec --extcmd", rest: notRun},
	{programs: "git", after: "clone|fetch|pull|ls-remote|archive|grep", valued: gitOptions, scripts: "--upload-pack --exec --open-files-in-pager", rest: notRun},
	{programs: "git", after: "submodule foreach", valued: gitOptions, rest: aScript},
	{programs: "git", after: "bisect run", valued: gitOptions},

	// Package and environment runners.
	{programs: "npx pnpx bunx uvx", valued: "-p --package --from --with --python", scripts: "-c --call"},
	{programs: "npm pnpm yarn bun", after: "exec|dlx|x", valued: "-p --package -w --workspace --filter -C --prefix", scripts: "-c --call"},
	{programs: "uv poetry pipenv pdm hatch rye pixi pipx conda mamba micromamba devbox", after: "run",
		valued: "-n -p -e --name --prefix --with --python --project --directory --env-file --extra --group --spec"},
	{programs: "bundle rbenv pyenv asdf nodenv cabal stack opam", after: "exec"},
	{programs: "go", after: "run", valued: "-C -tags -ldflags -mod"},
	{programs: "direnv", after: "exec", skip: 1},
	{programs: "mise dotenv dotenvx op doppler aws-vault infisical chamber envchain nix", rest: afterDashes},
	{programs: "picket", after: "gateway|keeper|canon", valued: "--home", rest: afterDashes},

	// Containers and machines.
	{programs: containerEngines, after: "run|exec|create", valued: containerOptions, skip: 1},
	{programs: containerEngines, after: "container|compose run|exec|create", valued: containerOptions, skip: 1},
	{programs: "kubectl oc lxc incus multipass limactl distrobox", rest: afterDashes},
	{programs: "adb", after: "shell", valued: "-s", rest: aScript},
}
