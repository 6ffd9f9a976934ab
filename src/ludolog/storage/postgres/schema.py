"""The tables and functions of a store."""

from ludolog.storage.backend import FORMAT
from ludolog.storage.postgres.connections import INDEXED
from ludolog.storage.queries import FILL_PLAYING

SETTLE_EVERY = 250
DEADLINES = (
    "CREATE INDEX heads_by_deadline ON ludolog.branch_heads (deadline) WHERE deadline IS NOT NULL"
)

# Users' texts have no statistics, which would keep copies of them after they are erased.
TABLES = {
    # `rebuild` says that the caches are to be filled. NUMBER_FEED explains `settled`.
    "store": f"""
        CREATE TABLE ludolog.store (
            format integer PRIMARY KEY, rebuild boolean NOT NULL, settled bigint NOT NULL DEFAULT 0
        );
        INSERT INTO ludolog.store VALUES ({FORMAT}, false)""",
    "events": """
        CREATE TABLE ludolog.events (
            game bigint, id bigint, branch bigint NOT NULL, kind text NOT NULL,
            parent bigint NOT NULL, jump bigint NOT NULL, depth bigint NOT NULL,
            ply bigint NOT NULL, seat bigint, payload bytea NOT NULL, time bigint NOT NULL,
            name text, key text COLLATE "C", request bytea, checksum bytea NOT NULL,
            PRIMARY KEY (game, id)
        );
        CREATE INDEX commands_by_key ON ludolog.events (key) WHERE key IS NOT NULL;
        CREATE INDEX events_by_branch ON ludolog.events (game, branch, id)""",
    # A game's writers lock its row here. `name` and `key` decide between uncommitted rivals.
    "games": """
        CREATE TABLE ludolog.games (
            game bigint PRIMARY KEY, name text COLLATE "C" UNIQUE, key text COLLATE "C" UNIQUE,
            format integer NOT NULL
        );
        CREATE SEQUENCE ludolog.game_ids OWNED BY ludolog.games.game;
        ALTER TABLE ludolog.games ALTER name SET STATISTICS 0""",
    "metadata": f"""
        CREATE TABLE ludolog.metadata (
            game bigint, kind text COLLATE "C", key text COLLATE "C", value text NOT NULL,
            lookup text COLLATE "C", seal bytea NOT NULL, PRIMARY KEY (game, kind, key)
        );
        CREATE INDEX metadata_by_lookup ON ludolog.metadata (kind, left(lookup, {INDEXED}), game)
            WHERE lookup IS NOT NULL;
        ALTER INDEX ludolog.metadata_by_lookup ALTER 2 SET STATISTICS 0;
        ALTER TABLE ludolog.metadata ALTER key SET STATISTICS 0, ALTER value SET STATISTICS 0,
            ALTER lookup SET STATISTICS 0""",
    # Writers add to `unnumbered`, and readers move what has been committed there to `feed`.
    # A number taken before the commit could appear below one that has already been read.
    "unnumbered": """
        CREATE TABLE ludolog.unnumbered (
            arrival bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
            game bigint NOT NULL, revision bigint NOT NULL, to_act text, tag integer NOT NULL
        )""",
    "feed": """
        CREATE TABLE ludolog.feed (
            number bigint PRIMARY KEY,
            game bigint NOT NULL, revision bigint NOT NULL, to_act text, tag integer NOT NULL
        )""",
    "leases": """
        CREATE UNLOGGED TABLE ludolog.leases (
            game bigint PRIMARY KEY, owner text NOT NULL, until timestamptz NOT NULL
        )""",
    # Each move updates a row, and room on its page saves updating the index.
    "branch_heads": f"""
        CREATE TABLE ludolog.branch_heads (
            game bigint, branch bigint, last bigint, dealer bigint, to_act text, updated bigint,
            seal bytea, deadline bigint, witness bytea, PRIMARY KEY (game, branch)
        ) WITH (fillfactor = 80);
        {DEADLINES}""",
    # The seats of unfinished branches, so that finished games cost a search nothing.
    "playing": """
        CREATE TABLE ludolog.playing (
            game bigint, branch bigint, seat text, player text COLLATE "C",
            PRIMARY KEY (game, branch, seat)
        );
        CREATE INDEX playing_by_player ON ludolog.playing (player, game) WHERE branch = 1;
        ALTER TABLE ludolog.playing ALTER player SET STATISTICS 0""",
    "snapshots": """
        CREATE TABLE ludolog.snapshots (
            game bigint, event bigint, code bytea, state bytea, seal bytea,
            PRIMARY KEY (game, event)
        )""",
    "results": """
        CREATE TABLE ludolog.results (
            game text, branch text, seat bigint, player text, score bigint, won bigint,
            rules text, version bigint, players bigint, options text, plies bigint, reason text,
            ended bigint, game_id bigint, branch_id bigint, seal bytea,
            player_id text, forfeited bigint, place bigint, PRIMARY KEY (game_id, branch_id, seat)
        );
        ALTER TABLE ludolog.results ALTER game SET STATISTICS 0, ALTER branch SET STATISTICS 0,
            ALTER player SET STATISTICS 0, ALTER player_id SET STATISTICS 0""",
}

FILLED = ", ".join(f"ludolog.{name}" for name in TABLES if name != "store")
EMPTY = f"""SET LOCAL synchronous_commit = on; ALTER TABLE ludolog.events DISABLE TRIGGER USER;
    TRUNCATE {FILLED}; ALTER TABLE ludolog.events ENABLE TRIGGER USER"""

TRIGGERS = ("guard_update", "guard_delete")
GUARDS = """
CREATE FUNCTION ludolog.guard() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    -- A game's rows may go once its newest row says that it is deleted.
    IF TG_OP = 'DELETE' THEN
        PERFORM FROM (SELECT DISTINCT game, kind FROM removed) r
        WHERE r.kind = 'delete' OR 'delete' IS DISTINCT FROM
            (SELECT e.kind FROM ludolog.events e WHERE e.game = r.game ORDER BY id DESC LIMIT 1);
        IF NOT FOUND THEN
            RETURN NULL;
        END IF;
    END IF;
    RAISE 'the log is append-only';
END $$;
CREATE TRIGGER guard_update BEFORE UPDATE OR TRUNCATE ON ludolog.events
    EXECUTE FUNCTION ludolog.guard();
CREATE TRIGGER guard_delete AFTER DELETE ON ludolog.events REFERENCING OLD TABLE AS removed
    EXECUTE FUNCTION ludolog.guard()"""

# A writer that has waited for a lock must then see what its holder has committed. And a move that
# has been acknowledged must outlast a crash.
_BEGIN_WRITING = """
    IF current_setting('transaction_isolation') <> 'read committed' THEN
        RAISE 'this user''s default_transaction_isolation must be read committed';
    END IF;
    IF current_setting('synchronous_commit') = 'off' THEN
        SET LOCAL synchronous_commit = on;
    END IF;"""

# One function, so that a move is one round trip. The backend's `_arguments` makes its arguments.
APPEND = f"""
CREATE FUNCTION ludolog.append_{FORMAT}(
    this_game bigint, tail_id bigint, tail_checksum bytea,
    new_rows json, new_feed json, new_heads json, more json, patience text
) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    tail record;
    new_name text := more->>'name';
    new_key text := more->>'key';
    changed bigint;
BEGIN
    {_BEGIN_WRITING}
    patience := set_config('lock_timeout', patience, true);
    -- This locks the game's row, whether it was there or not.
    INSERT INTO ludolog.games (game, format) VALUES (this_game, {FORMAT})
        ON CONFLICT (game) DO UPDATE SET name = NULL WHERE false;
    SELECT id, checksum INTO tail FROM ludolog.events
        WHERE game = this_game ORDER BY id DESC LIMIT 1;
    IF coalesce(tail.id, 0) <> tail_id OR coalesce(tail.checksum, '') <> tail_checksum THEN
        RETURN false;
    END IF;
    IF more->'unless_opened' IS NOT NULL THEN
        IF EXISTS (SELECT FROM ludolog.metadata WHERE game = this_game AND kind = 'opened') THEN
            RETURN false;
        END IF;
    END IF;
    IF new_name IS NOT NULL OR new_key IS NOT NULL THEN
        IF EXISTS (SELECT FROM ludolog.events WHERE key = new_key) OR EXISTS (
            SELECT FROM ludolog.metadata WHERE kind = 'name' AND game <> this_game
            AND left(lookup, {INDEXED}) = left(new_name, {INDEXED}) AND lookup = new_name
        ) THEN
            RETURN false;
        END IF;
        UPDATE ludolog.games SET name = coalesce(new_name, name), key = coalesce(new_key, key)
            WHERE game = this_game;
    END IF;

    INSERT INTO ludolog.events
        SELECT * FROM json_populate_recordset(NULL::ludolog.events, new_rows);
    INSERT INTO ludolog.unnumbered (game, revision, to_act, tag)
        SELECT game, revision, to_act, tag
        FROM json_populate_recordset(NULL::ludolog.feed, new_feed);
    INSERT INTO ludolog.branch_heads
        SELECT * FROM json_populate_recordset(NULL::ludolog.branch_heads, new_heads)
        ON CONFLICT (game, branch) DO UPDATE SET last = excluded.last, dealer = excluded.dealer,
            to_act = excluded.to_act, updated = excluded.updated, deadline = excluded.deadline,
            witness = excluded.witness, seal = excluded.seal;
    IF more IS NULL THEN
        RETURN true;
    END IF;

    IF more->'deleted' IS NOT NULL THEN
        DELETE FROM ludolog.events WHERE game = this_game AND id <= tail_id;
        DELETE FROM ludolog.metadata WHERE game = this_game;
        DELETE FROM ludolog.branch_heads WHERE game = this_game;
        DELETE FROM ludolog.playing WHERE game = this_game;
        DELETE FROM ludolog.snapshots WHERE game = this_game;
        DELETE FROM ludolog.results WHERE game_id = this_game;
        DELETE FROM ludolog.leases WHERE game = this_game;
        UPDATE ludolog.games SET name = NULL WHERE game = this_game;
        RETURN true;
    END IF;
    IF more->'metadata' IS NOT NULL THEN
        DELETE FROM ludolog.metadata m
            USING json_populate_recordset(NULL::ludolog.metadata, more->'metadata') n
            WHERE (m.game, m.kind, m.key) = (this_game, n.kind, n.key);
        INSERT INTO ludolog.metadata
            SELECT * FROM json_populate_recordset(NULL::ludolog.metadata, more->'metadata')
            WHERE value IS NOT NULL;
    END IF;
    IF more->'seats' IS NOT NULL THEN
        DELETE FROM ludolog.playing WHERE game = this_game;
        {FILL_PLAYING} AND h.game = this_game;
    END IF;
    FOR changed IN SELECT json_array_elements_text(more->'headless') LOOP
        DELETE FROM ludolog.branch_heads WHERE game = this_game AND branch = changed;
    END LOOP;
    FOR changed IN SELECT json_array_elements_text(more->'branches') LOOP
        DELETE FROM ludolog.results WHERE game_id = this_game AND branch_id = changed;
        DELETE FROM ludolog.playing WHERE game = this_game AND branch = changed;
        {FILL_PLAYING} AND h.game = this_game AND h.branch = changed;
    END LOOP;
    INSERT INTO ludolog.results
        SELECT * FROM json_populate_recordset(NULL::ludolog.results, more->'results');
    IF more->'only_code' IS NOT NULL THEN
        DELETE FROM ludolog.snapshots
            WHERE game = this_game AND code IS DISTINCT FROM (more->>'only_code')::bytea;
    END IF;
    INSERT INTO ludolog.snapshots
        SELECT * FROM json_populate_recordset(NULL::ludolog.snapshots, more->'snapshots')
        ON CONFLICT (game, event) DO UPDATE
        SET code = excluded.code, state = excluded.state, seal = excluded.seal;
    RETURN true;
END $$"""

# A game's writers take turns, so its entries arrive in order. The function runs as its owner, so
# that a user who may only read can follow the feed. It gives how many entries it has numbered.
#
# While any client holds an old snapshot, deleted rows stay in `unnumbered`. To pass over them,
# `store.settled` is an arrival up to which no row is left, and none can still be committed.
NUMBER_FEED = f"""
CREATE OR REPLACE FUNCTION ludolog.number_feed(most bigint) RETURNS bigint LANGUAGE plpgsql
SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET lock_timeout = '30s'
SET enable_seqscan = off SET jit = off AS $$
DECLARE
    done bigint := (SELECT settled FROM ludolog.store);
    newest bigint;
    is_settled boolean;
    numbered bigint;
BEGIN
    IF current_setting('transaction_read_only')::boolean THEN
        RETURN 0;
    END IF;
    -- Logical replication copies the tables without their sequences.
    IF done > (SELECT last_value FROM ludolog.unnumbered_arrival_seq) THEN
        UPDATE ludolog.store SET settled = 0 RETURNING settled INTO done;
    END IF;
    newest := (SELECT max(arrival) FROM ludolog.unnumbered WHERE arrival > done);
    IF newest IS NULL THEN
        RETURN 0;
    END IF;
    {_BEGIN_WRITING}
    PERFORM pg_advisory_xact_lock('ludolog.feed'::regclass::oid::integer, 0);
    -- A writer holds this lock from before it takes its arrival until it has committed.
    is_settled := newest > done + {SETTLE_EVERY} AND NOT EXISTS (
        SELECT FROM pg_locks
        WHERE relation = 'ludolog.unnumbered'::regclass AND mode = 'RowExclusiveLock'
    );
    WITH moved AS (
        DELETE FROM ludolog.unnumbered WHERE arrival = ANY (ARRAY(
            SELECT arrival FROM ludolog.unnumbered WHERE arrival > done ORDER BY arrival LIMIT most
        )) RETURNING *
    )
    INSERT INTO ludolog.feed SELECT
        (SELECT coalesce(max(number), 0) FROM ludolog.feed) + row_number() OVER (ORDER BY arrival),
        game, revision, to_act, tag
    FROM moved;
    GET DIAGNOSTICS numbered = ROW_COUNT;
    IF is_settled AND numbered < most THEN
        UPDATE ludolog.store SET settled = newest;
    END IF;
    RETURN numbered;
END $$"""
