package egress

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"sync"
	"time"

	"picket/internal/robots"
)

const (
	robotsLife  = time.Hour
	robotsSites = 64 // whose rules are kept at once
	robotsOff   = "PICKET_OBEY_ROBOTS=false"
)

// robotsCache keeps the rules of the sites that were last opened.
type robotsCache struct {
	mu    sync.Mutex
	sites map[destination]siteRules
}

type siteRules struct {
	robots.Rules
	expires time.Time
}

// checkRobots refuses a page that its site's robots.txt closes, if the guard obeys that.
// It may contact the site, so it comes after every other check of the address.
func (g *Guard) checkRobots(ctx context.Context, target *url.URL) error {
	if !g.config.ObeyRobots {
		return nil
	}
	to, err := destinationOf(target)
	if err != nil {
		return err
	}
	site := g.robots.get(to)
	if time.Now().After(site.expires) {
		if site.Rules, err = g.fetchRobots(ctx, target); err != nil {
			return err
		}
		g.robots.put(to, site.Rules)
	}
	if !site.Allow(target) {
		return &Refusal{Reason: fmt.Sprintf("the robots.txt of %s disallows this page", to.host), Setting: robotsOff}
	}
	return nil
}

func (g *Guard) fetchRobots(ctx context.Context, target *url.URL) (robots.Rules, error) {
	address := url.URL{Scheme: target.Scheme, Host: target.Host, Path: robots.Path}
	file, err := g.FetchResource(ctx, address.String(), nil)
	switch {
	case err != nil:
		return nil, fmt.Errorf("reading robots.txt: %w", err)
	case file.Status >= http.StatusInternalServerError, file.Status == http.StatusTooManyRequests:
		return nil, &Refusal{Reason: fmt.Sprintf("the site's robots.txt gave HTTP %d, which disallows every page for now", file.Status), Setting: robotsOff}
	case file.Status >= http.StatusMultipleChoices:
		return nil, nil
	}
	return robots.Parse(file.Body, g.ownName()), nil
}

func (c *robotsCache) get(to destination) siteRules {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.sites[to]
}

func (c *robotsCache) put(to destination, rules robots.Rules) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.sites == nil || len(c.sites) == robotsSites {
		c.sites = map[destination]siteRules{}
	}
	c.sites[to] = siteRules{rules, time.Now().Add(robotsLife)}
}
