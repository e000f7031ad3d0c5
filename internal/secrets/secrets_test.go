package secrets_test

import (
	"strings"
	"testing"

	"picket/internal/secrets"
)

// body makes up the random part of a key, so that no file holds a whole one.
func body(length int) string { return strings.Repeat("q7Zt2mXc9Lw4", 20)[:length] }

func webToken() string { return "eyJ" + body(20) + ".eyJ" + body(30) + "." + body(43) }

func pem(label, content string) string {
	return "-----BEGIN " + label + "-----\n" + content + "\n-----END " + label + "-----"
}

func TestKnownFormatsAreFoundInAnySetting(t *testing.T) {
	keys := map[string]secrets.Kind{
		"sk-" + body(48):                                secrets.APIKey,
		"sk-" + "ant-api03-" + body(90):                 secrets.APIKey,
		"sk_" + "live_" + body(24):                      secrets.APIKey,
		"AKIA" + strings.ToUpper(body(16)):              secrets.APIKey,
		"AIza" + body(35):                               secrets.APIKey,
		"ghp_" + body(36):                               secrets.APIKey,
		"github_" + "pat_" + body(22) + "_" + body(59):  secrets.APIKey,
		"xoxb-" + "1234567890-" + body(24):              secrets.APIKey,
		"SG." + body(22) + "." + body(43):               secrets.APIKey,
		"123456789" + ":AA" + body(33):                  secrets.APIKey,
		"hooks.slack.com/" + "services/T01/" + body(24): secrets.APIKey,
		webToken(): secrets.JWT,
		pem("RSA PRIVATE KEY", body(64)+"\n"+body(9)):       secrets.PrivateKey,
		"AGE-SECRET-" + "KEY-1" + strings.ToUpper(body(58)): secrets.PrivateKey,
	}
	settings := []string{"@", "Use @.", `{"note":"@"}`, "TOKEN=@\n", `password: "@"`, "Bearer @", `a\n@`, "?q=a%20@&b"}
	for key, kind := range keys {
		for _, setting := range settings {
			text := strings.Replace(setting, "@", key, 1)
			want := strings.Replace(setting, "@", "["+string(kind)+"]", 1)
			if got := secrets.Redact(text); got != want {
				t.Errorf("Redact(%q) = %q, want %q", text, got, want)
			}
		}
		if !kind.KnownFormat() {
			t.Errorf("%s is not a known format", kind)
		}
	}
}

func TestValuesKnownByTheirLabel(t *testing.T) {
	cases := []struct{ setting, secret string }{
		{"postgres://app:§@db.internal/main", "p@ss:w0rd"},
		{"redis://:§@cache", "swordfish"},
		{"DB_PASSWORD=§\nPORT=80", "swordfish"},
		{"host=db password=§ user=app", "swordfish"},
		{"Server=db;Pwd=§;", "hunter22"},
		{"db:\n  password: §\n", "swordfish"},
		{"password: §  \n", "swordfish"},
		{"password: § # rotate in May", "swordfish"},
		{"password = §\r\n", "swordfish"},
		{`{"password": "§"}`, `two \"quoted\" words`},
		{`"{\"password\":\"§\"}"`, "swordfish"},
		{`config['api_key'] = '§'`, body(20)},
		{`clientSecret := "§"`, "swordfish"},
		{"aws_secret_access_key = §", body(20) + "/" + body(19)},
		{"https://example.com/?access_token=§&page=2", body(200)},
		{"AWS secret access key: §", body(40)},
		{"Cookie: §; theme=dark", "sid=" + body(24)},
		{"**Password:** §", "hunter2"},
		{"<password>§</password>", "swordfish"},
		{"Authorization: Bearer §", body(24)},
		{"Authorization: Basic §", "YWRhOnN3b3JkZmlzaA=="},
		{"curl -u ada:§ example.com", "swordfish"},
		{"login --password § --verbose", "hunter2"},
		{"My password is §.", "hunter2"},
		{"and my PIN is §", "4821"},
		{"Server=db;Password=§;User Id=sa", "Tr0ub4dor&3"},
		{"DB_PASSWORD=§\nPORT=80", "k2;x)Vb&q"},
		{"- name: DB_PASSWORD\n  value: §\n", "swordfish"},
		{`{"name": "API_TOKEN", "value": "§"}`, body(20)},
		{`<add key="ApiKey" value="§"/>`, body(32)},
		{"define('DB_PASSWORD', '§');", "x7Gh2kLp"},
		{`source.setPassword("§");`, "x7Gh2kLp"},
		{"machine example.org login ada password §", "Zk39dkq02"},
		{"CREATE USER app WITH PASSWORD '§';", "swordfish"},
		{"CREATE USER app IDENTIFIED BY '§';", "swordfish"},
		{"mysql -u root -p§ app", "swordfish"},
		{"sshpass -p '§' ssh host", "swordfish"},
		{"docker login -u ada -p § example.com", "swordfish"},
		{"password=§\n", "p@ss,w0rd!"},
		{"pwd: §", "hunter2"},
		{"Mot de passe : §", "Soleil123"},
		{"Contraseña: §", "Verano2026"},
		{`const password: string = "§";`, "swordfish"},
		{`let api_key: &str = "§";`, body(24)},
		{"password: |\n  §\nuser: ada", "Zk39dkq02"},
		{"ENV API_TOKEN §", body(24)},
		{"Proxy-Authorization: Negotiate §", body(40)},
		{"Cookie: a=1; connect.sid=§", body(24)},
		{"client-key-data: §", body(64)},
		{"https://example.com/map?key=§&zoom=2", body(28)},
		{`get(url, auth=("ada", "§"))`, "Zk39dkq02"},
		{`psk="§"`, "Sunflower42"},
		{"redis-cli -a § ping", "swordfish"},
		{`{"password": "§"}`, "12.05.1990"},
		{`{"password": "§"}`, "^1up&down"},
		{`{"secret": "§"}`, "https://example.com/hook/" + body(24)},
	}
	for _, c := range cases {
		text := strings.Replace(c.setting, "§", c.secret, 1)
		spans := secrets.Find(text)
		if len(spans) != 1 || text[spans[0].Start:spans[0].End] != c.secret || spans[0].Kind.KnownFormat() {
			t.Errorf("Find(%q) = %v, want only %q, in no known format", text, spans, c.secret)
		}
	}
}

func TestAKeyThatWasCutShortIsStillRemoved(t *testing.T) {
	text := "-----BEGIN " + "PRIVATE KEY-----\n" + body(64) + "\n" + body(30) + "\nand so on"
	if got, want := secrets.Redact(text), "[PRIVATE_KEY]\nand so on"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOrdinaryTextStays(t *testing.T) {
	for _, text := range []string{
		"https://example.com/news/sk-telecom-2024-annual-report",
		"https://example.com:8080/@ada",
		"https://example.com:8080?to=ada@example.com",
		"the task-management-for-large-organisations page",
		"password = os.Getenv(\"PASSWORD\")",
		"connect(user=user, password=password)",
		"\tu.password = value\n",
		"Password: cfg.Password,",
		"token := scanner.Next()",
		`token = "IDENT"`,
		"password: string",
		"PASSWORD=${DB_PASSWORD}",
		"API_KEY=your-api-key",
		"password=%s",
		`if password == "" {`,
		"max_tokens: 4096",
		"mysql -u root -p shop",
		"docker run --name mongo -p 27017:27017 mongo",
		"mkdir -p build/mysql",
		"func connect(password [32]byte, token uint64)",
		`fields("password", "confirmation")`,
		`checkPassword("too short")`,
		"- name: LOG_LEVEL\n  value: verbose\n",
		"ORDER BY 'name'",
		"https://example.com/?key=colour2&page=2",
		"Authorization: required for version2",
		"ENV TOKEN_URL https://example.com/v2",
		"The password is too short.",
		"Basic training, Bearer bonds",
		"docker run -u 1000:1000 image",
		"PWD=/home/ada",
		"uri://user:pass@example.com",
		"def getpass(prompt='Password: ', stream=None):",
		"SERVER_AUTH = '1.3.6.1.5.5.7.3.1'",
		"date -u '+%Y-%m-%d %H:%M UTC'",
		"secret = tls13.NewEarlySecret(suite.hash.New, nil)",
		"Token: '#cccccc',",
		"primary key: user_id_2024",
		`{"cookie": "^0.7.1", "jsonwebtoken": "9.0.2", "generate-password": "~1.7.0", "js-cookie": ">=3.0.0 <4", "rand-token": "1.0.0-beta.12"}`,
		`{"@fastify/cookie": "workspace:^11", "csrf-token": "npm:csrf@3.1.0", "secure-password": "latest"}`,
		"cookie = \"0.18.1\"\nrpassword = \"7.3\"\n",
		"  tough-cookie: 4.1.4\n  next-auth: 4.24.11(react@19.0.0)\n",
		`{"reset-password": "node tools/reset.js", "./token": "./dist/v2/token.js", "token": "https://id.example.com/oauth2/token"}`,
		`{"auth": "oauth2", "password": "Passwort"}`,
		"commit 3f786850e387550fdab836ed7e6dc881de23001b",
		pem("CERTIFICATE", body(64)),
		`strings.HasPrefix(s, "-----BEGIN ` + `PRIVATE KEY-----")`,
	} {
		if got := secrets.Redact(text); got != text {
			t.Errorf("Redact(%q) = %q", text, got)
		}
	}
}

func FuzzFind(f *testing.F) {
	for _, seed := range []string{"password=hunter2", "a://b:c@d", webToken(), pem("PRIVATE KEY", body(64)), `token:"\`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		done := 0
		for _, span := range secrets.Find(text) {
			if span.Start < done || span.End <= span.Start || span.End > len(text) {
				t.Fatalf("span %v after byte %d of %d", span, done, len(text))
			}
			done = span.End
		}
	})
}
