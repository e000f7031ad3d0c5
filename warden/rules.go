package warden

// The rules that code applies. Those that follow from a command's words alone are in tables/.
var (
	runsDownload   = rule{Black, "code.downloaded", "runs code straight from the network; save it, read it, then run it"}
	remoteShell    = rule{Black, "code.remote-shell", "hands a shell to another machine"}
	sendsSecret    = rule{Black, "secret.sent", "sends a secret to another machine"}
	cloudMetadata  = rule{Black, "net.metadata", "reaches a cloud metadata service, which hands out credentials"}
	wipes          = rule{Black, "files.wipe", "wipes the system or a home folder"}
	overwritesDisk = rule{Black, "files.disk", "overwrites a disk or the kernel's memory"}
	forkBomb       = rule{Black, "system.fork-bomb", "starts processes until the machine stalls"}
	changesPicket  = rule{Black, "picket.home", "changes Picket's own home folder"}
	deniedByPolicy = rule{Black, "policy.deny", "matches a deny rule of the policy"}
	tooLarge       = rule{Black, "input.limit", "is too long or too deeply nested to judge (1 MiB of script, about 10,000 commands, 32 levels)"}
	failed         = rule{Black, "input.failed", "could not be judged"}

	unknowable      = rule{Red, "code.unknown", "runs something that cannot be known beforehand"}
	unparsable      = rule{Red, "code.syntax", "is not valid shell, so what it would run is uncertain"}
	obscured        = rule{Red, "code.obscured", "runs code that is encoded or scrambled"}
	injectsCode     = rule{Red, "code.injected", "makes other programs load or run extra code"}
	deletes         = rule{Red, "files.delete", "deletes files"}
	empties         = rule{Red, "files.empty", "empties a file"}
	persists        = rule{Red, "files.persist", "changes a file that controls what runs later or who may sign in"}
	changesSystem   = rule{Red, "files.system", "changes the system's own files"}
	opensUp         = rule{Red, "files.permissions", "lets anyone change a file, or lets it run with its owner's rights"}
	readsSecret     = rule{Red, "secret.read", "reads a file that holds credentials"}
	usesCredential  = rule{Red, "secret.used", "sends a credential to a host that it may not belong to"}
	sendsData       = rule{Red, "net.send", "sends data to another machine, or changes something there"}
	privateAddress  = rule{Red, "net.private", "reaches an address on a private network"}
	unreadableURL   = rule{Red, "net.address", "reaches an address that cannot be checked"}
	changesData     = rule{Red, "database.destroy", "deletes or overwrites data in a database, or changes who may use it"}
	escapesSandbox  = rule{Red, "privilege.sandbox", "runs outside its sandbox, or gives a container the host"}
	outsideEgress   = rule{Red, "policy.egress", "reaches a host that the policy's egressAllow does not list"}
	outsideRoots    = rule{Red, "policy.write-roots", "writes outside the policy's writeRoots"}
	unknownIfStrict = rule{Red, "policy.strict", "is not known to warden, and the policy is strict"}
	incomplete      = rule{Red, "input.missing", "lacks the command, address or path that such a tool takes"}

	allowedByPolicy = rule{Yellow, "policy.allow", "matches an allow rule of the policy"}
	unknownProgram  = rule{Yellow, "program.unknown", "is not known to warden, and shows no sign of harm"}
	writesFile      = rule{Yellow, "files.write", "writes local files"}

	onlyReads = rule{Green, "read", "only reads"}
)
