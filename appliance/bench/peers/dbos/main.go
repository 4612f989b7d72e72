// Command dbos runs the agent benchmark on DBOS with SQLite, and prints the seconds that it took.
//
// Its arguments are the model's URL, a folder that holds request.json and ledger.txt, and the number of tasks.
package main

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"log"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/dbos-inc/dbos-transact-golang/dbos"
	_ "github.com/dbos-inc/dbos-transact-golang/dbos/driver/sqlite"
)

type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
	Calls   []struct {
		Function struct {
			Name      string `json:"name"`
			Arguments struct {
				Name   string `json:"name"`
				Offset int    `json:"offset"`
			} `json:"arguments"`
		} `json:"function"`
	} `json:"tool_calls,omitempty"`
}

type request struct {
	Model    string          `json:"model"`
	Messages []message       `json:"messages"`
	Tools    json.RawMessage `json:"tools"`
}

var client = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 256}}

func chat(conversation request) (message, error) {
	var reply struct{ Message message }
	response, err := client.Post(os.Args[1]+"/api/chat", "application/json", bytes.NewReader(must(json.Marshal(conversation)))) //nolint:gosec // the benchmark names its own model
	if err != nil {
		return reply.Message, err
	}
	defer func() { _ = response.Body.Close() }()
	err = json.NewDecoder(response.Body).Decode(&reply)
	return reply.Message, err
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	folder := must(os.OpenRoot(os.Args[2]))
	var first request
	must(0, json.Unmarshal(must(folder.ReadFile("request.json")), &first))
	agent := func(ctx dbos.Context, _ int) (string, error) {
		conversation := first
		conversation.Messages = append([]message{}, first.Messages...)
		for {
			reply, err := dbos.RunAsStep(ctx, func(context.Context) (message, error) { return chat(conversation) })
			if err != nil || len(reply.Calls) == 0 {
				return reply.Content, err
			}
			arguments := reply.Calls[0].Function.Arguments
			result := must(dbos.RunAsStep(ctx, func(context.Context) (string, error) {
				return string(must(folder.ReadFile(arguments.Name))[arguments.Offset:]), nil
			}))
			conversation.Messages = append(conversation.Messages, reply, message{Role: "tool", Content: result})
		}
	}

	// DBOS's own settings, but with every commit synced. One connection is as fast as its usual eight, and never waits on SQLite's lock.
	db := must(sql.Open("sqlite", filepath.Join(os.Args[2], "dbos.db")+
		"?_txlock=immediate&_pragma=busy_timeout(5000)&_pragma=foreign_keys(ON)&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)"))
	db.SetMaxOpenConns(1)
	ctx := must(dbos.NewContext(context.Background(), dbos.Config{AppName: "bench", SQLiteSystemDB: db, Logger: slog.New(slog.DiscardHandler)}))
	dbos.RegisterWorkflow(ctx, agent)
	must(0, dbos.Launch(ctx))

	started := time.Now()
	var running []dbos.WorkflowHandle[string]
	for i := range must(strconv.Atoi(os.Args[3])) {
		running = append(running, must(dbos.RunWorkflow(ctx, agent, i)))
	}
	for _, workflow := range running {
		must(workflow.GetResult())
	}
	fmt.Println(time.Since(started).Seconds())
}
