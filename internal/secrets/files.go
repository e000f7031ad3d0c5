package secrets

import "strings"

// Files lists where a user's programs keep credentials, in lower case. An entry covers
// what lies beneath it, and may be at any depth unless it starts with / or ~. A * is any
// text within one name, and %20 is a space.
func Files() []string { return strings.Fields(files) }

// FileNames returns Files as they appear in prose: without a home folder or a wildcard.
func FileNames() []string {
	names := Files()
	for i, name := range names {
		name = strings.TrimSuffix(strings.TrimPrefix(name, "~/"), "*")
		names[i] = strings.ReplaceAll(strings.Replace(name, "/*/", "/self/", 1), "%20", " ")
	}
	return names
}

const files = `
.ssh .aws .azure .gnupg .kube .oci .password-store .docker/config.json .netrc _netrc .git-credentials .pgpass .my.cnf
.config/gcloud .config/gh/hosts.yml .config/hub .config/op .config/doctl .config/rclone .config/sops .config/containers/auth.json
~/.npmrc ~/.yarnrc.yml .pypirc .gem/credentials .cargo/credentials* .m2/settings.xml ~/.gradle/gradle.properties .composer/auth.json
.terraform.d/credentials* .terraformrc .vault-token .s3cfg .boto .databrickscfg .cache/huggingface/token .huggingface/token
.gemini/oauth_creds.json .claude/.credentials.json .codex/auth.json .bash_history .zsh_history .psql_history .mysql_history
.local/share/keyrings library/keychains .mozilla/firefox .config/google-chrome .config/chromium
library/application%20support/google/chrome library/application%20support/firefox appdata/local/google/chrome
appdata/roaming/microsoft/credentials .bitcoin .ethereum/keystore .electrum .config/solana/id.json
id_rsa id_dsa id_ecdsa id_ed25519 id_ecdsa_sk id_ed25519_sk
etc/shadow etc/shadow- etc/gshadow etc/master.passwd etc/ssl/private etc/ssh/ssh_host_* etc/kubernetes/admin.conf etc/krb5.keytab
/proc/*/environ /run/secrets /var/run/secrets windows/system32/config ntds.dit
`
