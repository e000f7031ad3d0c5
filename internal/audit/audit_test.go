package audit

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"picket/internal/caller"
)

// TestMain doubles as a writer process: `test write HOME COUNT` prints a line after each record.
func TestMain(m *testing.M) {
	if len(os.Args) != 4 || os.Args[1] != "write" {
		os.Exit(m.Run())
	}
	trail := Open(os.Args[2])
	trail.limits = limits{fileSize: 16 << 10, archives: 1 << 20}
	count, _ := strconv.Atoi(os.Args[3])
	for range count {
		if err := trail.Record(context.Background(), Entry{Tool: "writer", Decision: "allow"}); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		fmt.Println("recorded")
	}
	if trail.Close() != nil {
		os.Exit(1)
	}
}

func writer(home string, count int) *exec.Cmd {
	cmd := exec.Command(os.Args[0], "write", home, strconv.Itoa(count))
	cmd.Stderr = os.Stderr
	cmd.Env = append(os.Environ(), "GORACE=atexit_sleep_ms=0")
	return cmd
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func record(t *testing.T, trail *Trail, count int) {
	t.Helper()
	for range count {
		must(t, trail.Record(t.Context(), Entry{Tool: "warden_check", Decision: "allow"}))
	}
	must(t, trail.Close())
}

func intact(t *testing.T, home string) Report {
	t.Helper()
	report, err := Verify(home)
	if err != nil || len(report.Faults) > 0 {
		t.Fatalf("Verify = %+v, %v", report, err)
	}
	return report
}

func TestEightProcessesAppendAndRotateAtOnce(t *testing.T) {
	home := t.TempDir()
	var writers []*exec.Cmd
	for range 8 {
		cmd := writer(home, 100)
		must(t, cmd.Start())
		writers = append(writers, cmd)
	}
	for _, cmd := range writers {
		must(t, cmd.Wait())
	}
	if report := intact(t, home); report.Records != 800 {
		t.Errorf("%d records, want 800", report.Records)
	}
	if archives, _ := folderOf(home).archives(); len(archives) < 2 {
		t.Errorf("%d archives, want several", len(archives))
	}
}

func TestKilledWritersLoseNothingThatTheyConfirmed(t *testing.T) {
	home := t.TempDir()
	var confirmed int64
	for round := range 10 {
		cmd := writer(home, 1<<30)
		output, err := cmd.StdoutPipe()
		must(t, err)
		must(t, cmd.Start())
		for lines, seen := bufio.NewScanner(output), 0; lines.Scan(); seen++ {
			if confirmed++; seen == 7*round {
				must(t, cmd.Process.Kill())
			}
		}
		_ = cmd.Wait()
		if report := intact(t, home); report.Records < confirmed {
			t.Fatalf("%d records, but %d were confirmed", report.Records, confirmed)
		}
	}
}

func TestACrashAtAnyByteOfARecordIsMended(t *testing.T) {
	home := t.TempDir()
	f := folderOf(home)
	record(t, Open(home), 2)
	before, _ := os.ReadFile(f.trailPath())
	oldHead, _ := os.ReadFile(f.headPath())
	record(t, Open(home), 1)
	after, _ := os.ReadFile(f.trailPath())
	for _, size := range []int{len(before) + 1, len(before) + 60, len(after) - 1, len(after)} {
		must(t, os.WriteFile(f.trailPath(), after[:size], 0o600))
		must(t, os.WriteFile(f.headPath(), oldHead, 0o600))
		survivors := intact(t, home).Records
		record(t, Open(home), 1)
		if got := intact(t, home).Records; got != survivors+1 || (survivors == 3) != (size == len(after)) {
			t.Errorf("cut at %d: %d records before the next write, %d after", size, survivors, got)
		}
	}
}

func TestTamperingIsPointedAtEvenAfterMoreWrites(t *testing.T) {
	type lines = [][]byte
	for name, c := range map[string]struct {
		tamper func(lines) lines
		want   string
	}{
		"edit": {func(l lines) lines {
			l[2] = bytes.Replace(l[2], []byte("allow"), []byte("block"), 1)
			return l
		}, "trail.jsonl:3 this line was edited"},
		"longer edit": {func(l lines) lines {
			l[4] = bytes.Replace(l[4], []byte("allow"), []byte("approve"), 1)
			return l
		}, "trail.jsonl:5 this line was edited"},
		"removal":      {func(l lines) lines { return slices.Delete(l, 1, 2) }, "trail.jsonl:2 record 2 is missing"},
		"cut start":    {func(l lines) lines { return l[2:] }, "trail.jsonl:1 records 1 to 2 are missing"},
		"cut tail":     {func(l lines) lines { return l[:3] }, "records 4 to 5 are missing"},
		"cut mid-line": {func(l lines) lines { return append(l[:4], l[4][:30]) }, "trail.jsonl:5 this line was edited"},
		"emptied":      {func(lines) lines { return nil }, "records 1 to 5 are missing"},
		"swap":         {func(l lines) lines { return lines{l[0], l[2], l[1], l[3], l[4]} }, "trail.jsonl:3 record 2 was moved"},
		"repeat":       {func(l lines) lines { return append(l, l[4]) }, "trail.jsonl:6 record 5 was moved or repeated"},
		"insertion":    {func(l lines) lines { return slices.Insert(l, 1, []byte("{}\n")) }, "trail.jsonl:2 this line was edited or inserted"},
	} {
		t.Run(name, func(t *testing.T) {
			home := t.TempDir()
			must(t, writer(home, 5).Run())
			path := folderOf(home).trailPath()
			content, _ := os.ReadFile(path)
			must(t, os.WriteFile(path, bytes.Join(c.tamper(slices.Collect(bytes.Lines(content))), nil), 0o600))
			for range 2 {
				if report, err := Verify(home); err != nil || !strings.Contains(fmt.Sprint(report.Faults), c.want) {
					t.Fatalf("Verify = %v, %v; want %q", report.Faults, err, c.want)
				}
				record(t, Open(home), 1)
			}
		})
	}
}

func TestALostOrForgedHeadDeniesAndIsReported(t *testing.T) {
	for name, tamper := range map[string]func(path string) error{
		"lost": os.Remove,
		"forged": func(path string) error {
			content, _ := os.ReadFile(path)
			return os.WriteFile(path, bytes.Replace(content, []byte(`"last":3`), []byte(`"last":2`), 1), 0o600)
		},
	} {
		home := t.TempDir()
		record(t, Open(home), 3)
		must(t, tamper(folderOf(home).headPath()))
		if report, _ := Verify(home); !strings.Contains(fmt.Sprint(report.Faults), "the head cannot") {
			t.Errorf("%s: faults = %v", name, report.Faults)
		}
		if err := Open(home).Record(t.Context(), Entry{}); err == nil || !strings.Contains(err.Error(), "aside") {
			t.Errorf("%s: Record = %v", name, err)
		}
	}
}

func TestExpiredArchivesAreNoFaultButARemovedOneIs(t *testing.T) {
	home := t.TempDir()
	trail := Open(home)
	trail.limits = limits{fileSize: 1000, archives: 2}
	record(t, trail, 40)
	archives, _ := folderOf(home).archives()
	if report := intact(t, home); len(archives) != 2 || report.Last != 40 || report.Records >= 40 {
		t.Fatalf("%d archives, report %+v", len(archives), report)
	}
	if tail, err := Tail(home, 9); err != nil || len(tail) != 9 || tail[0].Sequence != 32 {
		t.Errorf("Tail = %+v, %v", tail, err)
	}
	must(t, os.Remove(archives[0].path))
	if report, _ := Verify(home); !strings.Contains(fmt.Sprint(report.Faults), "missing") {
		t.Errorf("faults = %v", report.Faults)
	}
}

func TestOnlyPlainNamesAreStored(t *testing.T) {
	home := t.TempDir()
	trail := Open(home)
	private := []string{"jane@example.com", "Dear Jane", "/home/jane", "\x1b[2J", "ghp_" + strings.Repeat("a1B2c3", 6)}
	for _, text := range append(private, "example.com:8080") {
		must(t, trail.Record(caller.With(t.Context(), "ci"), Entry{Tool: "t", Subject: text, Input: []byte(text)}))
	}
	must(t, trail.Close())
	records, err := Tail(home, 10)
	must(t, err)
	for i, text := range private {
		if !strings.HasPrefix(records[i].Subject, "#") {
			t.Errorf("%q was stored as %q", text, records[i].Subject)
		}
	}
	if last := records[len(private)]; last.Subject != "example.com:8080" || last.Caller != "ci" || last.Digest == "" {
		t.Errorf("last record = %+v", last)
	}
}

func TestVersion1StillOpens(t *testing.T) {
	home := t.TempDir()
	must(t, os.CopyFS(home, os.DirFS("testdata/v1")))
	record(t, Open(home), 1)
	records, err := Tail(home, 10)
	must(t, err)
	if intact(t, home).Records != 3 || records[1].Rule != "git.push" {
		t.Errorf("records = %+v", records)
	}
}

func FuzzVerifyNoticesAnyChange(f *testing.F) {
	golden, err := os.ReadFile("testdata/v1/audit/trail.jsonl")
	must(f, err)
	f.Add(golden)
	f.Add(golden[:len(golden)-1])
	f.Fuzz(func(t *testing.T, content []byte) {
		home := t.TempDir()
		must(t, os.CopyFS(home, os.DirFS("testdata/v1")))
		must(t, os.WriteFile(folderOf(home).trailPath(), content, 0o600))
		report, err := Verify(home)
		if err != nil || len(report.Faults) == 0 && !bytes.HasPrefix(content, golden) {
			t.Errorf("Verify = %+v, %v", report, err)
		}
	})
}

func BenchmarkRecord(b *testing.B) {
	trail := Open(b.TempDir())
	defer trail.Close()
	entry := Entry{Tool: "warden_check", Decision: "approve", Rule: "git.push", Subject: "shell", Input: []byte("git push")}
	for b.Loop() {
		must(b, trail.Record(b.Context(), entry))
	}
}
