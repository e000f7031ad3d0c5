package main

import (
	"errors"
	"log/slog"
	"os"
	"reflect"
	"slices"

	"github.com/spf13/pflag"

	"picket/internal/audit"
	"picket/internal/halt"
)

// app holds the settings and the parts that commands share.
type app struct {
	settings
	trail *audit.Trail
	halt  *halt.Switch

	parts   map[reflect.Type]any
	closers []func() error
}

func (a *app) configure(flags *pflag.FlagSet, environment []string) (err error) {
	if a.settings, err = loadSettings(flags, environment); err != nil {
		return err
	}
	a.trail, a.halt, a.parts = audit.Open(a.home), halt.New(a.home), map[reflect.Type]any{}
	a.onClose(a.trail.Close)
	return nil
}

// shared returns the app's one part of type T, which build makes at the first
// call. It is for wiring, and not safe for concurrent use.
func shared[T any](a *app, build func() (T, error)) (T, error) {
	if part, built := a.parts[reflect.TypeFor[T]()]; built {
		return part.(T), nil
	}
	part, err := build()
	if err == nil {
		a.parts[reflect.TypeFor[T]()] = part
	}
	return part, err
}

func (a *app) onClose(closer func() error) { a.closers = append(a.closers, closer) }

func (a *app) close() error {
	var errs []error
	for _, closer := range slices.Backward(a.closers) {
		errs = append(errs, closer())
	}
	return errors.Join(errs...)
}

// logger writes JSON lines to stderr, from the given level unless a setting names another.
func (a *app) logger(level slog.Level) *slog.Logger {
	if a.logLevel != nil {
		level = *a.logLevel
	}
	return slog.New(slog.NewJSONHandler(os.Stderr, &slog.HandlerOptions{Level: level}))
}
