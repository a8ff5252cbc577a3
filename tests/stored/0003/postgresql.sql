SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE SCHEMA dbos;
CREATE FUNCTION dbos.enqueue_workflow(workflow_name text, queue_name text, positional_args json[] DEFAULT ARRAY[]::json[], named_args json DEFAULT '{}'::json, class_name text DEFAULT NULL::text, config_name text DEFAULT NULL::text, workflow_id text DEFAULT NULL::text, app_version text DEFAULT NULL::text, timeout_ms bigint DEFAULT NULL::bigint, deadline_epoch_ms bigint DEFAULT NULL::bigint, deduplication_id text DEFAULT NULL::text, priority integer DEFAULT NULL::integer, queue_partition_key text DEFAULT NULL::text, authenticated_user text DEFAULT NULL::text, authenticated_roles text DEFAULT NULL::text, delay_until_epoch_ms bigint DEFAULT NULL::bigint, application_name text DEFAULT NULL::text, object_name text DEFAULT NULL::text, object_id text DEFAULT NULL::text) RETURNS text
    LANGUAGE plpgsql
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
DECLARE
    v_workflow_id TEXT;
    v_serialized_inputs TEXT;
    v_owner_xid TEXT;
    v_recovery_attempts INT4 := 0;
    v_priority INT4;
    v_status TEXT;
BEGIN
    -- Validate required parameters
    IF workflow_name IS NULL OR workflow_name = '' THEN
        RAISE EXCEPTION 'Workflow name cannot be null or empty';
    END IF;
    IF queue_name IS NULL OR queue_name = '' THEN
        RAISE EXCEPTION 'Queue name cannot be null or empty';
    END IF;
    IF named_args IS NOT NULL AND jsonb_typeof(named_args::jsonb) != 'object' THEN
        RAISE EXCEPTION 'Named args must be a JSON object';
    END IF;
    IF workflow_id IS NOT NULL AND workflow_id = '' THEN
        RAISE EXCEPTION 'Workflow ID cannot be an empty string if provided.';
    END IF;
    IF delay_until_epoch_ms IS NOT NULL AND delay_until_epoch_ms < 0 THEN
        RAISE EXCEPTION 'delay_until_epoch_ms must be >= 0';
    END IF;
    IF (object_name IS NULL) != (object_id IS NULL) THEN
        RAISE EXCEPTION 'object_name and object_id must be given together';
    END IF;
    IF object_name = '' OR object_id = '' THEN
        RAISE EXCEPTION 'object_name and object_id cannot be empty strings';
    END IF;
    IF object_name IS NOT NULL AND (class_name IS NOT NULL OR config_name IS NOT NULL) THEN
        RAISE EXCEPTION 'object_name and object_id cannot be combined with class_name or config_name';
    END IF;
    v_workflow_id := COALESCE(workflow_id, gen_random_uuid()::TEXT);
    v_owner_xid := gen_random_uuid()::TEXT;
    v_priority := COALESCE(priority, 0);
    v_serialized_inputs := json_build_object(
        'positionalArgs', positional_args,
        'namedArgs', named_args
    )::TEXT;
    v_status := CASE WHEN delay_until_epoch_ms IS NULL THEN 'ENQUEUED' ELSE 'DELAYED' END;
    INSERT INTO "dbos".workflow_status (
        workflow_uuid, status,
        name, class_name, config_name,
        queue_name, deduplication_id, priority, queue_partition_key,
        application_version,
        recovery_attempts,
        workflow_timeout_ms, workflow_deadline_epoch_ms,
        parent_workflow_id, owner_xid, serialization,
        authenticated_user, authenticated_roles,
        delay_until_epoch_ms, application_name,
        object_name, object_id
    ) VALUES (
        v_workflow_id, v_status,
        workflow_name, class_name, config_name,
        queue_name, deduplication_id, v_priority, queue_partition_key,
        app_version,
        v_recovery_attempts,
        timeout_ms, deadline_epoch_ms,
        NULL, v_owner_xid, 'portable_json',
        authenticated_user, authenticated_roles,
        delay_until_epoch_ms, application_name,
        object_name, object_id
    )
    ON CONFLICT (workflow_uuid)
    DO UPDATE SET
        updated_at = EXCLUDED.updated_at;
    INSERT INTO "dbos".workflow_input (
        workflow_uuid, inputs
    ) VALUES (
        v_workflow_id, v_serialized_inputs
    )
    ON CONFLICT (workflow_uuid) DO NOTHING;
    RETURN v_workflow_id;
EXCEPTION
    WHEN unique_violation THEN
        RAISE EXCEPTION 'DBOS queue duplicated'
            USING DETAIL = format('Workflow %s with queue %s and deduplication ID %s already exists', v_workflow_id, queue_name, deduplication_id),
                ERRCODE = 'unique_violation';
END;
$$;
CREATE FUNCTION dbos.notifications_function() RETURNS trigger
    LANGUAGE plpgsql
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
DECLARE
    payload text := NEW.destination_uuid || '::' || NEW.topic;
BEGIN
    PERFORM pg_notify('dbos_notifications_channel', payload);
    RETURN NEW;
END;
$$;
CREATE FUNCTION dbos.send_message(destination_id text, message json, topic text DEFAULT NULL::text, message_id text DEFAULT NULL::text) RETURNS void
    LANGUAGE plpgsql
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
DECLARE
    v_topic TEXT := COALESCE(topic, '__null__topic__');
    v_message_id TEXT := COALESCE(message_id, gen_random_uuid()::TEXT);
BEGIN
    INSERT INTO "dbos".notifications (
        destination_uuid, topic, message, message_uuid, serialization
    ) VALUES (
        destination_id, v_topic, message, v_message_id, 'portable_json'
    )
    ON CONFLICT (message_uuid) DO NOTHING;
    UPDATE "dbos".workflow_status
    -- Status is tested in SET, not WHERE, so the planner cannot scan idx_workflow_status_suspended.
    SET delay_until_epoch_ms = CASE WHEN status = 'SUSPENDED' THEN 0 ELSE delay_until_epoch_ms END
    WHERE workflow_uuid = destination_id
        AND suspend_key = v_topic;
EXCEPTION
    WHEN foreign_key_violation THEN
        RAISE EXCEPTION 'DBOS non-existent workflow'
            USING DETAIL = format('Destination workflow %s does not exist', destination_id),
                ERRCODE = 'foreign_key_violation';
END;
$$;
CREATE FUNCTION public.sayso_refuse() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN RAISE EXCEPTION 'the audit trail is append-only'; END $$;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE dbos.application_versions (
    version_id text NOT NULL,
    version_name text NOT NULL,
    version_timestamp bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL,
    created_at bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL,
    application_name text
);
CREATE TABLE dbos.dbos_migrations (
    version bigint NOT NULL
);
CREATE TABLE dbos.durable_object_state (
    application_name text NOT NULL,
    object_name text NOT NULL,
    object_id text NOT NULL,
    key text NOT NULL,
    value text NOT NULL,
    serialization text,
    updated_at bigint DEFAULT ((EXTRACT(epoch FROM clock_timestamp()) * 1000.0))::bigint NOT NULL
);
CREATE TABLE dbos.event_dispatch_kv (
    service_name text NOT NULL,
    workflow_fn_name text NOT NULL,
    key text NOT NULL,
    value text,
    update_seq numeric(38,0),
    update_time numeric(38,15)
);
CREATE TABLE dbos.external_objects (
    object_key text NOT NULL,
    store_id text NOT NULL,
    workflow_uuid text NOT NULL,
    created_at bigint NOT NULL
);
CREATE TABLE dbos.notifications (
    message_uuid text DEFAULT gen_random_uuid() NOT NULL,
    destination_uuid text NOT NULL,
    topic text,
    message text NOT NULL,
    created_at_epoch_ms bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL,
    serialization text,
    consumed boolean DEFAULT false NOT NULL,
    consumed_by_function_id integer
);
CREATE TABLE dbos.operation_outputs (
    workflow_uuid text NOT NULL,
    function_id integer NOT NULL,
    function_name text DEFAULT ''::text NOT NULL,
    output text,
    error text,
    child_workflow_id text,
    started_at_epoch_ms bigint,
    completed_at_epoch_ms bigint,
    serialization text,
    application_name text,
    retention_timestamp bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL
);
CREATE TABLE dbos.queues (
    queue_id text DEFAULT (gen_random_uuid())::text NOT NULL,
    name text NOT NULL,
    concurrency integer,
    worker_concurrency integer,
    rate_limit_max integer,
    rate_limit_period_sec double precision,
    priority_enabled boolean DEFAULT false NOT NULL,
    partition_queue boolean DEFAULT false NOT NULL,
    polling_interval_sec double precision DEFAULT 1.0 NOT NULL,
    created_at bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL,
    updated_at bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL,
    application_name text,
    partition_concurrency integer,
    partition_worker_concurrency integer,
    partition_rate_limit_max integer,
    partition_rate_limit_period_sec double precision
);
CREATE TABLE dbos.streams (
    workflow_uuid text NOT NULL,
    key text NOT NULL,
    value text NOT NULL,
    "offset" integer NOT NULL,
    function_id integer DEFAULT 0 NOT NULL,
    serialization text
);
CREATE TABLE dbos.workflow_events (
    workflow_uuid text NOT NULL,
    key text NOT NULL,
    value text NOT NULL,
    serialization text
);
CREATE TABLE dbos.workflow_events_history (
    workflow_uuid text NOT NULL,
    function_id integer NOT NULL,
    key text NOT NULL,
    value text NOT NULL,
    serialization text
);
CREATE TABLE dbos.workflow_input (
    workflow_uuid text NOT NULL,
    inputs text,
    retention_timestamp bigint DEFAULT ((EXTRACT(epoch FROM clock_timestamp()) * 1000.0))::bigint NOT NULL
);
CREATE TABLE dbos.workflow_output (
    workflow_uuid text NOT NULL,
    output text,
    error text,
    retention_timestamp bigint DEFAULT ((EXTRACT(epoch FROM now()) * 1000.0))::bigint NOT NULL
);
CREATE TABLE dbos.workflow_schedules (
    schedule_id text NOT NULL,
    schedule_name text NOT NULL,
    workflow_name text NOT NULL,
    workflow_class_name text,
    schedule text NOT NULL,
    status text DEFAULT 'ACTIVE'::text NOT NULL,
    context text NOT NULL,
    last_fired_at text,
    automatic_backfill boolean DEFAULT false NOT NULL,
    cron_timezone text,
    queue_name text,
    application_name text,
    object_name text,
    object_id text,
    queue_partition_key text
);
CREATE TABLE dbos.workflow_status (
    workflow_uuid text NOT NULL,
    status text,
    name text,
    authenticated_user text,
    assumed_role text,
    authenticated_roles text,
    request text,
    output text,
    error text,
    executor_id text,
    created_at bigint DEFAULT ((EXTRACT(epoch FROM clock_timestamp()) * 1000.0))::bigint NOT NULL,
    updated_at bigint DEFAULT ((EXTRACT(epoch FROM clock_timestamp()) * 1000.0))::bigint NOT NULL,
    application_version text,
    application_id text,
    class_name character varying(255) DEFAULT NULL::character varying,
    config_name character varying(255) DEFAULT NULL::character varying,
    recovery_attempts bigint DEFAULT 0,
    queue_name text,
    workflow_timeout_ms bigint,
    workflow_deadline_epoch_ms bigint,
    inputs text,
    started_at_epoch_ms bigint,
    deduplication_id text,
    priority integer DEFAULT 0 NOT NULL,
    queue_partition_key text,
    forked_from text,
    owner_xid text,
    parent_workflow_id text,
    serialization text,
    delay_until_epoch_ms bigint,
    was_forked_from boolean DEFAULT false NOT NULL,
    rate_limited boolean DEFAULT false NOT NULL,
    completed_at bigint,
    attributes jsonb,
    schedule_name text,
    debounce_deadline_epoch_ms bigint,
    is_debounced boolean DEFAULT false NOT NULL,
    application_name text,
    creator_xid text,
    suspend_key text,
    archive_pending boolean,
    result_waiter_ids text[],
    object_name text,
    object_id text
);
CREATE TABLE public.checkpoint_blobs (
    thread_id text NOT NULL,
    checkpoint_ns text DEFAULT ''::text NOT NULL,
    channel text NOT NULL,
    version text NOT NULL,
    type text NOT NULL,
    blob bytea
);
CREATE TABLE public.checkpoint_migrations (
    v integer NOT NULL
);
CREATE TABLE public.checkpoint_writes (
    thread_id text NOT NULL,
    checkpoint_ns text DEFAULT ''::text NOT NULL,
    checkpoint_id text NOT NULL,
    task_id text NOT NULL,
    idx integer NOT NULL,
    channel text NOT NULL,
    type text,
    blob bytea NOT NULL,
    task_path text DEFAULT ''::text NOT NULL
);
CREATE TABLE public.checkpoints (
    thread_id text NOT NULL,
    checkpoint_ns text DEFAULT ''::text NOT NULL,
    checkpoint_id text NOT NULL,
    parent_checkpoint_id text,
    type text,
    checkpoint jsonb NOT NULL,
    metadata jsonb DEFAULT '{}'::jsonb NOT NULL
);
CREATE TABLE public.sayso_audit (
    number bigint NOT NULL,
    at timestamp with time zone NOT NULL,
    event text NOT NULL,
    thread_id text NOT NULL,
    gate_id text,
    actor text,
    detail json NOT NULL,
    content json
);
CREATE SEQUENCE public.sayso_audit_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.sayso_audit_number_seq OWNED BY public.sayso_audit.number;
CREATE TABLE public.sayso_gates (
    number bigint NOT NULL,
    id text NOT NULL,
    thread_id text NOT NULL,
    turn integer NOT NULL,
    graph text NOT NULL,
    interrupt_id text NOT NULL,
    requested_by text,
    status text NOT NULL,
    phase text NOT NULL,
    remark text,
    error text,
    edited_by text,
    revision integer NOT NULL,
    decision text,
    decided_by text,
    decided_at timestamp with time zone,
    note text,
    policy text NOT NULL,
    rule text NOT NULL,
    channel text NOT NULL,
    reminded boolean NOT NULL,
    escalated boolean NOT NULL,
    due_at timestamp with time zone,
    created_at timestamp with time zone NOT NULL,
    action text,
    waited double precision,
    approvals json NOT NULL,
    edits json NOT NULL,
    question json NOT NULL,
    ran boolean DEFAULT false NOT NULL,
    retried boolean DEFAULT false NOT NULL,
    by_allowance boolean DEFAULT false NOT NULL,
    allowed_by json DEFAULT '[]'::json NOT NULL,
    copied_to json DEFAULT '[]'::json NOT NULL,
    terms text DEFAULT ''::text NOT NULL,
    conversation text,
    votes json,
    fingerprints json,
    earlier_requesters json,
    run_group text,
    turn_ended text,
    deadline timestamp with time zone,
    request text DEFAULT ''::text NOT NULL,
    at_most_once boolean DEFAULT false NOT NULL,
    decided_by_rule text,
    spot_check text,
    doubt text DEFAULT ''::text NOT NULL,
    referral text DEFAULT ''::text NOT NULL,
    known json
);
CREATE SEQUENCE public.sayso_gates_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.sayso_gates_number_seq OWNED BY public.sayso_gates.number;
CREATE TABLE public.sayso_inputs (
    thread_id text NOT NULL,
    input json,
    context json,
    config json,
    follow_up json
);
CREATE TABLE public.sayso_install (
    key text NOT NULL,
    value text NOT NULL
);
CREATE TABLE public.sayso_ledger_entries (
    ledger_id text NOT NULL,
    number bigint NOT NULL,
    at timestamp with time zone NOT NULL,
    totals json NOT NULL
);
CREATE TABLE public.sayso_ledgers (
    id text NOT NULL,
    name text NOT NULL,
    scope text NOT NULL,
    matching text NOT NULL,
    paused boolean NOT NULL,
    notice_id text
);
CREATE TABLE public.sayso_messages (
    id text NOT NULL,
    kind text NOT NULL,
    channel text NOT NULL,
    thread_id text,
    gate_id text,
    parent_id text,
    body json NOT NULL,
    state text NOT NULL,
    tried_at double precision,
    ts text,
    link text,
    problem text,
    destination text DEFAULT 'slack'::text NOT NULL,
    shown text,
    sender text,
    claimed_at double precision
);
CREATE TABLE public.sayso_open_lists (
    user_id text NOT NULL,
    surface text NOT NULL,
    "position" json NOT NULL,
    response_url text,
    shown text NOT NULL,
    seen_at timestamp with time zone NOT NULL
);
CREATE TABLE public.sayso_replicas (
    id text NOT NULL,
    seen_at timestamp with time zone NOT NULL
);
CREATE TABLE public.sayso_requests (
    key text NOT NULL,
    thread_id text NOT NULL
);
CREATE TABLE public.sayso_runs (
    thread_id text NOT NULL,
    graph text NOT NULL,
    status text NOT NULL,
    requested_by text,
    outcome text,
    error text,
    turn integer NOT NULL,
    rounds integer NOT NULL,
    attempt integer NOT NULL,
    failures integer NOT NULL,
    retryable boolean NOT NULL,
    checkpoint text,
    turn_checkpoint text,
    channel text NOT NULL,
    rule text NOT NULL,
    escalated boolean NOT NULL,
    created_at timestamp with time zone NOT NULL,
    updated_at timestamp with time zone NOT NULL,
    runner text DEFAULT 'hosted'::text NOT NULL,
    conversation text,
    stalls integer DEFAULT 0 NOT NULL,
    unreported integer DEFAULT 0 NOT NULL,
    progress text,
    has_follow_up boolean DEFAULT false NOT NULL,
    run_group text,
    caller_id text,
    claim text,
    working_since timestamp with time zone,
    rule_rounds integer DEFAULT 0 NOT NULL
);
CREATE TABLE public.sayso_tallies (
    channel text NOT NULL,
    rule text NOT NULL,
    escalated boolean NOT NULL,
    pending integer NOT NULL
);
CREATE TABLE public.sayso_version (
    version_num character varying(32) NOT NULL
);
CREATE TABLE public.triage_claims (
    payment_id text NOT NULL,
    refunds_before integer NOT NULL,
    key text NOT NULL,
    at timestamp with time zone NOT NULL
);
CREATE TABLE public.triage_register (
    key text NOT NULL,
    at double precision NOT NULL,
    ticket text,
    "order" text,
    payment text,
    refund text,
    status text,
    amount text,
    currency text,
    approved_by text,
    rule text
);
CREATE TABLE public.triage_reservations (
    ticket_id text NOT NULL,
    payment_id text NOT NULL,
    customer text NOT NULL,
    amount text NOT NULL,
    currency text NOT NULL,
    at timestamp with time zone NOT NULL
);
CREATE TABLE public.triage_sample_refunds (
    key text NOT NULL,
    payment_id text NOT NULL,
    amount text NOT NULL,
    made_on date NOT NULL
);
CREATE TABLE public.triage_tasks (
    id text NOT NULL,
    kind text NOT NULL,
    ticket_id text NOT NULL,
    help_desk text NOT NULL,
    email text,
    text text NOT NULL,
    created_at double precision NOT NULL,
    state text NOT NULL,
    attempts integer NOT NULL,
    due_at double precision,
    problem text,
    copies_before integer,
    is_announced boolean NOT NULL
);
ALTER TABLE ONLY public.sayso_audit ALTER COLUMN number SET DEFAULT nextval('public.sayso_audit_number_seq'::regclass);
ALTER TABLE ONLY public.sayso_gates ALTER COLUMN number SET DEFAULT nextval('public.sayso_gates_number_seq'::regclass);
INSERT INTO dbos.application_versions VALUES ('020a2cdb-b036-4457-8f61-72963616969c', 'jobs-2', 1798745907978, 1798745907978, 'sayso');
INSERT INTO dbos.dbos_migrations VALUES (142);
INSERT INTO dbos.operation_outputs VALUES ('18f66ddf9ace9e97-d9692d31', 1, 'attempt', 'null', NULL, NULL, 1798745908348, 1798745908398, 'portable_json', 'sayso', 1798745908401);
INSERT INTO dbos.operation_outputs VALUES ('18f66ddf9ef7c98e-9afe29c3', 1, 'attempt', 'null', NULL, NULL, 1798745908424, 1798745908439, 'portable_json', 'sayso', 1798745908440);
INSERT INTO dbos.operation_outputs VALUES ('18f66ddfa2461561-68d1985b', 1, 'attempt', 'null', NULL, NULL, 1798745908459, 1798745908485, 'portable_json', 'sayso', 1798745908485);
INSERT INTO dbos.operation_outputs VALUES ('18f66ddfa43562a3-7cd6f137', 1, 'attempt', 'null', NULL, NULL, 1798745908498, 1798745908515, 'portable_json', 'sayso', 1798745908516);
INSERT INTO dbos.operation_outputs VALUES ('18f66ddfa6bcd66f-fa019f41', 1, 'attempt', 'null', NULL, NULL, 1798745908597, 1798745908608, 'portable_json', 'sayso', 1798745908608);
INSERT INTO dbos.operation_outputs VALUES ('18f66ddfac42bb51-59d19bc0', 1, 'attempt', 'null', NULL, NULL, 1798745908625, 1798745908647, 'portable_json', 'sayso', 1798745908648);
INSERT INTO dbos.operation_outputs VALUES ('18f66ddfadf668af-237d8c66', 1, 'attempt', 'null', NULL, NULL, 1798745908662, 1798745908673, 'portable_json', 'sayso', 1798745908674);
INSERT INTO dbos.operation_outputs VALUES ('18f66ddfb0893f25-9fc7977c', 1, 'attempt', 'null', NULL, NULL, 1798745908698, 1798745908739, 'portable_json', 'sayso', 1798745908739);
INSERT INTO dbos.operation_outputs VALUES ('18f66ddfb344b64c-d156867b', 1, 'attempt', 'null', NULL, NULL, 1798745908753, 1798745908766, 'portable_json', 'sayso', 1798745908767);
INSERT INTO dbos.operation_outputs VALUES ('18f66ddfb57b5d1f-fd93d883', 1, 'attempt', 'null', NULL, NULL, 1798745908780, 1798745908809, 'portable_json', 'sayso', 1798745908809);
INSERT INTO dbos.operation_outputs VALUES ('18f66ddfb088d98d-72eef77e', 1, 'attempt', 'null', NULL, NULL, 1798745908809, 1798745908827, 'portable_json', 'sayso', 1798745908828);
INSERT INTO dbos.operation_outputs VALUES ('18f66ddfb784a221-98a6e47d', 1, 'attempt', 'null', NULL, NULL, 1798745908832, 1798745908859, 'portable_json', 'sayso', 1798745908863);
INSERT INTO dbos.operation_outputs VALUES ('18f66ddfb3445d2e-53dc13b5', 1, 'attempt', 'null', NULL, NULL, 1798745908876, 1798745908882, 'portable_json', 'sayso', 1798745908882);
INSERT INTO dbos.operation_outputs VALUES ('18f66ddfbc299158-c34bacfd', 1, 'attempt', 'null', NULL, NULL, 1798745908899, 1798745908934, 'portable_json', 'sayso', 1798745908935);
INSERT INTO dbos.operation_outputs VALUES ('18f66ddfbc28fdc8-e30bea46', 1, 'attempt', 'null', NULL, NULL, 1798745908907, 1798745908951, 'portable_json', 'sayso', 1798745908952);
INSERT INTO dbos.operation_outputs VALUES ('18f66ddfbf037e3d-edfae3af', 1, 'attempt', 'null', NULL, NULL, 1798745908958, 1798745908974, 'portable_json', 'sayso', 1798745908975);
INSERT INTO dbos.operation_outputs VALUES ('18f66ddfbf033c34-5dd9c863', 1, 'attempt', 'null', NULL, NULL, 1798745908981, 1798745908992, 'portable_json', 'sayso', 1798745908993);
INSERT INTO dbos.operation_outputs VALUES ('18f66ddfc233fe8a-4993e00e', 1, 'attempt', 'null', NULL, NULL, 1798745908999, 1798745909053, 'portable_json', 'sayso', 1798745909053);
INSERT INTO dbos.operation_outputs VALUES ('18f66ddfc5e6c4fc-ee6dabeb', 1, 'attempt', 'null', NULL, NULL, 1798745909068, 1798745909080, 'portable_json', 'sayso', 1798745909081);
INSERT INTO dbos.operation_outputs VALUES ('18f66ddfc91f65ad-1d7fb2e9', 1, 'attempt', 'null', NULL, NULL, 1798745909116, 1798745909127, 'portable_json', 'sayso', 1798745909128);
INSERT INTO dbos.operation_outputs VALUES ('18f66ddfcc980722-365193c3', 1, 'attempt', 'null', NULL, NULL, 1798745909176, 1798745909188, 'portable_json', 'sayso', 1798745909189);
INSERT INTO dbos.operation_outputs VALUES ('18f66ddfd076de54-285818ef', 1, 'attempt', 'null', NULL, NULL, 1798745909250, 1798745909264, 'portable_json', 'sayso', 1798745909265);
INSERT INTO dbos.queues VALUES ('d4f0b7ef-dd1c-4d05-9e39-eea10145945a', 'runs', NULL, 16, NULL, NULL, true, false, 1, 1798745907942, 1798745907934, 'sayso', NULL, NULL, NULL, NULL);
INSERT INTO dbos.queues VALUES ('1010aa0a-824b-4f8e-b215-ce7e93c118c1', 'remote', NULL, 16, NULL, NULL, true, false, 5, 1798745907950, 1798745907949, 'sayso', NULL, NULL, NULL, NULL);
INSERT INTO dbos.queues VALUES ('d1afa778-79c0-4619-b018-f43f07e4d0df', 'webhooks', NULL, 16, NULL, NULL, true, false, 5, 1798745907953, 1798745907952, 'sayso', NULL, NULL, NULL, NULL);
INSERT INTO dbos.queues VALUES ('a4068806-8ec4-47c0-b785-318b50aeda8e', 'slack', NULL, 256, NULL, NULL, true, true, 1, 1798745907957, 1798745907956, 'sayso', 1, NULL, NULL, NULL);
INSERT INTO dbos.queues VALUES ('50f7ae75-2c20-492d-9adb-9bbda4c8a9cf', 'updates', NULL, 256, NULL, NULL, true, true, 1, 1798745907960, 1798745907959, 'sayso', 1, NULL, NULL, NULL);
INSERT INTO dbos.workflow_input VALUES ('18f66ddf9ace9e97-d9692d31', '{"positionalArgs" : ["advance","waiting","waiting",2], "namedArgs" : {}}', 1798745908329);
INSERT INTO dbos.workflow_input VALUES ('18f66ddf9ef7c98e-9afe29c3', '{"positionalArgs" : ["post","card:gate_19ca69bd2375cce48a399946:C0APPROVALS","C0APPROVALS",2], "namedArgs" : {}}', 1798745908394);
INSERT INTO dbos.workflow_input VALUES ('18f66ddfa2461561-68d1985b', '{"positionalArgs" : ["advance","half","half",2], "namedArgs" : {}}', 1798745908449);
INSERT INTO dbos.workflow_input VALUES ('18f66ddfa43562a3-7cd6f137', '{"positionalArgs" : ["post","card:gate_6dbe9df3d223af197805287d:C0APPROVALS","C0APPROVALS",2], "namedArgs" : {}}', 1798745908482);
INSERT INTO dbos.workflow_input VALUES ('18f66ddfa6bcd66f-fa019f41', '{"positionalArgs" : ["redraw","card:gate_6dbe9df3d223af197805287d:C0APPROVALS","C0APPROVALS:updates",1], "namedArgs" : {}}', 1798745908524);
INSERT INTO dbos.workflow_input VALUES ('18f66ddfac42bb51-59d19bc0', '{"positionalArgs" : ["advance","failed","failed",2], "namedArgs" : {}}', 1798745908617);
INSERT INTO dbos.workflow_input VALUES ('18f66ddfadf668af-237d8c66', '{"positionalArgs" : ["post","card:gate_96c215712960e7816d4f44fe:C0APPROVALS","C0APPROVALS",2], "namedArgs" : {}}', 1798745908645);
INSERT INTO dbos.workflow_input VALUES ('18f66ddfb088d98d-72eef77e', '{"positionalArgs" : ["redraw","card:gate_96c215712960e7816d4f44fe:C0APPROVALS","C0APPROVALS:updates",1], "namedArgs" : {}}', 1798745908689);
INSERT INTO dbos.workflow_input VALUES ('18f66ddfb0893f25-9fc7977c', '{"positionalArgs" : ["advance","failed","failed",1], "namedArgs" : {}}', 1798745908689);
INSERT INTO dbos.workflow_input VALUES ('18f66ddfb3445d2e-53dc13b5', '{"positionalArgs" : ["redraw","card:gate_96c215712960e7816d4f44fe:C0APPROVALS","C0APPROVALS:updates",1], "namedArgs" : {}}', 1798745908734);
INSERT INTO dbos.workflow_input VALUES ('18f66ddfb344b64c-d156867b', '{"positionalArgs" : ["post","failure:failed:1","C0APPROVALS",1], "namedArgs" : {}}', 1798745908735);
INSERT INTO dbos.workflow_input VALUES ('18f66ddfb57b5d1f-fd93d883', '{"positionalArgs" : ["advance","declined","declined",2], "namedArgs" : {}}', 1798745908771);
INSERT INTO dbos.workflow_input VALUES ('18f66ddfb784a221-98a6e47d', '{"positionalArgs" : ["post","card:gate_6d82ede2ad2aca161170fa5c:C0APPROVALS","C0APPROVALS",2], "namedArgs" : {}}', 1798745908806);
INSERT INTO dbos.workflow_input VALUES ('18f66ddfbc28fdc8-e30bea46', '{"positionalArgs" : ["redraw","card:gate_6d82ede2ad2aca161170fa5c:C0APPROVALS","C0APPROVALS:updates",1], "namedArgs" : {}}', 1798745908884);
INSERT INTO dbos.workflow_input VALUES ('18f66ddfbc299158-c34bacfd', '{"positionalArgs" : ["advance","declined","declined",1], "namedArgs" : {}}', 1798745908884);
INSERT INTO dbos.workflow_input VALUES ('18f66ddfbf033c34-5dd9c863', '{"positionalArgs" : ["redraw","card:gate_6d82ede2ad2aca161170fa5c:C0APPROVALS","C0APPROVALS:updates",1], "namedArgs" : {}}', 1798745908931);
INSERT INTO dbos.workflow_input VALUES ('18f66ddfbf037e3d-edfae3af', '{"positionalArgs" : ["post","card:gate_7112fb2c8d86318101dbb630:C0APPROVALS","C0APPROVALS",2], "namedArgs" : {}}', 1798745908932);
INSERT INTO dbos.workflow_input VALUES ('18f66ddfc233fe8a-4993e00e', '{"positionalArgs" : ["advance","ticket","ticket",2], "namedArgs" : {}}', 1798745908985);
INSERT INTO dbos.workflow_input VALUES ('18f66ddfc5e6c4fc-ee6dabeb', '{"positionalArgs" : ["post","card:gate_fe788053d2a2cedb4c24ce89:C0APPROVALS","C0APPROVALS",2], "namedArgs" : {}}', 1798745909047);
INSERT INTO dbos.workflow_input VALUES ('18f66ddfc91f65ad-1d7fb2e9', '{"positionalArgs" : ["post","card:gate_26643061a9687fe755e174f7:C0APPROVALS","C0APPROVALS",2], "namedArgs" : {}}', 1798745909101);
INSERT INTO dbos.workflow_input VALUES ('18f66ddfcc980722-365193c3', '{"positionalArgs" : ["post","card:gate_a43ce40c31b59cf84a3f14c4:C0APPROVALS","C0APPROVALS",2], "namedArgs" : {}}', 1798745909159);
INSERT INTO dbos.workflow_input VALUES ('18f66ddfd07688c5-83c3503a', '{"positionalArgs" : ["redraw","card:gate_a43ce40c31b59cf84a3f14c4:C0APPROVALS","C0APPROVALS:updates",1], "namedArgs" : {}}', 1798745909227);
INSERT INTO dbos.workflow_input VALUES ('18f66ddfd076de54-285818ef', '{"positionalArgs" : ["post","rule_paused:gate_a43ce40c31b59cf84a3f14c4:0","C0APPROVALS",1], "namedArgs" : {}}', 1798745909227);
INSERT INTO dbos.workflow_input VALUES ('18f66ddfd076eb97-aaa0f9fc', '{"positionalArgs" : ["post","outcome:gate_a43ce40c31b59cf84a3f14c4:1:cancelled:0:True","C0APPROVALS",1], "namedArgs" : {}}', 1798745909228);
INSERT INTO dbos.workflow_input VALUES ('18f66de002f97013-273e1575', '{"positionalArgs" : ["advance","queued","queued",2], "namedArgs" : {}}', 1798745910074);
INSERT INTO dbos.workflow_output VALUES ('18f66ddf9ace9e97-d9692d31', 'null', NULL, 1798745908406);
INSERT INTO dbos.workflow_output VALUES ('18f66ddf9ef7c98e-9afe29c3', 'null', NULL, 1798745908441);
INSERT INTO dbos.workflow_output VALUES ('18f66ddfa2461561-68d1985b', 'null', NULL, 1798745908487);
INSERT INTO dbos.workflow_output VALUES ('18f66ddfa43562a3-7cd6f137', 'null', NULL, 1798745908519);
INSERT INTO dbos.workflow_output VALUES ('18f66ddfa6bcd66f-fa019f41', 'null', NULL, 1798745908610);
INSERT INTO dbos.workflow_output VALUES ('18f66ddfac42bb51-59d19bc0', 'null', NULL, 1798745908649);
INSERT INTO dbos.workflow_output VALUES ('18f66ddfadf668af-237d8c66', 'null', NULL, 1798745908675);
INSERT INTO dbos.workflow_output VALUES ('18f66ddfb0893f25-9fc7977c', 'null', NULL, 1798745908741);
INSERT INTO dbos.workflow_output VALUES ('18f66ddfb344b64c-d156867b', 'null', NULL, 1798745908768);
INSERT INTO dbos.workflow_output VALUES ('18f66ddfb57b5d1f-fd93d883', 'null', NULL, 1798745908811);
INSERT INTO dbos.workflow_output VALUES ('18f66ddfb088d98d-72eef77e', 'null', NULL, 1798745908832);
INSERT INTO dbos.workflow_output VALUES ('18f66ddfb784a221-98a6e47d', 'null', NULL, 1798745908868);
INSERT INTO dbos.workflow_output VALUES ('18f66ddfb3445d2e-53dc13b5', 'null', NULL, 1798745908884);
INSERT INTO dbos.workflow_output VALUES ('18f66ddfbc299158-c34bacfd', 'null', NULL, 1798745908938);
INSERT INTO dbos.workflow_output VALUES ('18f66ddfbc28fdc8-e30bea46', 'null', NULL, 1798745908954);
INSERT INTO dbos.workflow_output VALUES ('18f66ddfbf037e3d-edfae3af', 'null', NULL, 1798745908977);
INSERT INTO dbos.workflow_output VALUES ('18f66ddfbf033c34-5dd9c863', 'null', NULL, 1798745908994);
INSERT INTO dbos.workflow_output VALUES ('18f66ddfc233fe8a-4993e00e', 'null', NULL, 1798745909056);
INSERT INTO dbos.workflow_output VALUES ('18f66ddfc5e6c4fc-ee6dabeb', 'null', NULL, 1798745909082);
INSERT INTO dbos.workflow_output VALUES ('18f66ddfc91f65ad-1d7fb2e9', 'null', NULL, 1798745909130);
INSERT INTO dbos.workflow_output VALUES ('18f66ddfcc980722-365193c3', 'null', NULL, 1798745909190);
INSERT INTO dbos.workflow_output VALUES ('18f66ddfd076de54-285818ef', 'null', NULL, 1798745909266);
INSERT INTO dbos.workflow_schedules VALUES ('4a5619af-88a1-4366-92df-053a641d6ca1', 'digest', 'tick', NULL, '0 9 * * *', 'ACTIVE', '"digest"', NULL, false, 'UTC', NULL, 'sayso', NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('18f66ddf9ace9e97-d9692d31', 'SUCCESS', 'job', NULL, NULL, NULL, NULL, NULL, NULL, 'be8a3db2f2404bf2addd01b495c191c8', 1798745908328, 1798745908406, 'jobs-2', NULL, NULL, NULL, 1, 'runs', NULL, NULL, NULL, 1798745908336, NULL, 2, 'waiting', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798745908406, NULL, NULL, NULL, false, 'sayso', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('18f66ddf9ef7c98e-9afe29c3', 'SUCCESS', 'job', NULL, NULL, NULL, NULL, NULL, NULL, 'be8a3db2f2404bf2addd01b495c191c8', 1798745908394, 1798745908441, 'jobs-2', NULL, NULL, NULL, 1, 'slack', NULL, NULL, NULL, 1798745908415, NULL, 2, 'C0APPROVALS', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798745908441, NULL, NULL, NULL, false, 'sayso', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('18f66ddfa2461561-68d1985b', 'SUCCESS', 'job', NULL, NULL, NULL, NULL, NULL, NULL, 'be8a3db2f2404bf2addd01b495c191c8', 1798745908449, 1798745908487, 'jobs-2', NULL, NULL, NULL, 1, 'runs', NULL, NULL, NULL, 1798745908453, NULL, 2, 'half', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798745908487, NULL, NULL, NULL, false, 'sayso', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('18f66ddfa43562a3-7cd6f137', 'SUCCESS', 'job', NULL, NULL, NULL, NULL, NULL, NULL, 'be8a3db2f2404bf2addd01b495c191c8', 1798745908482, 1798745908519, 'jobs-2', NULL, NULL, NULL, 1, 'slack', NULL, NULL, NULL, 1798745908491, NULL, 2, 'C0APPROVALS', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798745908519, NULL, NULL, NULL, false, 'sayso', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('18f66ddfa6bcd66f-fa019f41', 'SUCCESS', 'job', NULL, NULL, NULL, NULL, NULL, NULL, 'be8a3db2f2404bf2addd01b495c191c8', 1798745908524, 1798745908610, 'jobs-2', NULL, NULL, NULL, 1, 'updates', NULL, NULL, NULL, 1798745908589, NULL, 1, 'C0APPROVALS:updates', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798745908610, NULL, NULL, NULL, false, 'sayso', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('18f66ddfac42bb51-59d19bc0', 'SUCCESS', 'job', NULL, NULL, NULL, NULL, NULL, NULL, 'be8a3db2f2404bf2addd01b495c191c8', 1798745908617, 1798745908649, 'jobs-2', NULL, NULL, NULL, 1, 'runs', NULL, NULL, NULL, 1798745908620, NULL, 2, 'failed', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798745908649, NULL, NULL, NULL, false, 'sayso', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('18f66ddfadf668af-237d8c66', 'SUCCESS', 'job', NULL, NULL, NULL, NULL, NULL, NULL, 'be8a3db2f2404bf2addd01b495c191c8', 1798745908645, 1798745908675, 'jobs-2', NULL, NULL, NULL, 1, 'slack', NULL, NULL, NULL, 1798745908655, NULL, 2, 'C0APPROVALS', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798745908675, NULL, NULL, NULL, false, 'sayso', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('18f66ddfb0893f25-9fc7977c', 'SUCCESS', 'job', NULL, NULL, NULL, NULL, NULL, NULL, 'be8a3db2f2404bf2addd01b495c191c8', 1798745908689, 1798745908741, 'jobs-2', NULL, NULL, NULL, 1, 'runs', NULL, NULL, NULL, 1798745908693, NULL, 1, 'failed', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798745908741, NULL, NULL, NULL, false, 'sayso', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('18f66ddfb344b64c-d156867b', 'SUCCESS', 'job', NULL, NULL, NULL, NULL, NULL, NULL, 'be8a3db2f2404bf2addd01b495c191c8', 1798745908735, 1798745908768, 'jobs-2', NULL, NULL, NULL, 1, 'slack', NULL, NULL, NULL, 1798745908746, NULL, 1, 'C0APPROVALS', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798745908768, NULL, NULL, NULL, false, 'sayso', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('18f66ddfb57b5d1f-fd93d883', 'SUCCESS', 'job', NULL, NULL, NULL, NULL, NULL, NULL, 'be8a3db2f2404bf2addd01b495c191c8', 1798745908771, 1798745908811, 'jobs-2', NULL, NULL, NULL, 1, 'runs', NULL, NULL, NULL, 1798745908775, NULL, 2, 'declined', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798745908811, NULL, NULL, NULL, false, 'sayso', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('18f66ddfb088d98d-72eef77e', 'SUCCESS', 'job', NULL, NULL, NULL, NULL, NULL, NULL, 'be8a3db2f2404bf2addd01b495c191c8', 1798745908688, 1798745908832, 'jobs-2', NULL, NULL, NULL, 1, 'updates', NULL, NULL, NULL, 1798745908798, NULL, 1, 'C0APPROVALS:updates', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798745908832, NULL, NULL, NULL, false, 'sayso', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('18f66ddfb784a221-98a6e47d', 'SUCCESS', 'job', NULL, NULL, NULL, NULL, NULL, NULL, 'be8a3db2f2404bf2addd01b495c191c8', 1798745908806, 1798745908868, 'jobs-2', NULL, NULL, NULL, 1, 'slack', NULL, NULL, NULL, 1798745908819, NULL, 2, 'C0APPROVALS', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798745908868, NULL, NULL, NULL, false, 'sayso', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('18f66ddfb3445d2e-53dc13b5', 'SUCCESS', 'job', NULL, NULL, NULL, NULL, NULL, NULL, 'be8a3db2f2404bf2addd01b495c191c8', 1798745908734, 1798745908884, 'jobs-2', NULL, NULL, NULL, 1, 'updates', NULL, NULL, NULL, 1798745908859, NULL, 1, 'C0APPROVALS:updates', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798745908884, NULL, NULL, NULL, false, 'sayso', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('18f66ddfbc299158-c34bacfd', 'SUCCESS', 'job', NULL, NULL, NULL, NULL, NULL, NULL, 'be8a3db2f2404bf2addd01b495c191c8', 1798745908884, 1798745908938, 'jobs-2', NULL, NULL, NULL, 1, 'runs', NULL, NULL, NULL, 1798745908889, NULL, 1, 'declined', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798745908938, NULL, NULL, NULL, false, 'sayso', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('18f66ddfbc28fdc8-e30bea46', 'SUCCESS', 'job', NULL, NULL, NULL, NULL, NULL, NULL, 'be8a3db2f2404bf2addd01b495c191c8', 1798745908884, 1798745908954, 'jobs-2', NULL, NULL, NULL, 1, 'updates', NULL, NULL, NULL, 1798745908899, NULL, 1, 'C0APPROVALS:updates', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798745908954, NULL, NULL, NULL, false, 'sayso', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('18f66ddfbf037e3d-edfae3af', 'SUCCESS', 'job', NULL, NULL, NULL, NULL, NULL, NULL, 'be8a3db2f2404bf2addd01b495c191c8', 1798745908931, 1798745908977, 'jobs-2', NULL, NULL, NULL, 1, 'slack', NULL, NULL, NULL, 1798745908947, NULL, 2, 'C0APPROVALS', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798745908977, NULL, NULL, NULL, false, 'sayso', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('18f66ddfbf033c34-5dd9c863', 'SUCCESS', 'job', NULL, NULL, NULL, NULL, NULL, NULL, 'be8a3db2f2404bf2addd01b495c191c8', 1798745908931, 1798745908994, 'jobs-2', NULL, NULL, NULL, 1, 'updates', NULL, NULL, NULL, 1798745908967, NULL, 1, 'C0APPROVALS:updates', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798745908994, NULL, NULL, NULL, false, 'sayso', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('18f66ddfc233fe8a-4993e00e', 'SUCCESS', 'job', NULL, NULL, NULL, NULL, NULL, NULL, 'be8a3db2f2404bf2addd01b495c191c8', 1798745908985, 1798745909056, 'jobs-2', NULL, NULL, NULL, 1, 'runs', NULL, NULL, NULL, 1798745908992, NULL, 2, 'ticket', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798745909056, NULL, NULL, NULL, false, 'sayso', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('18f66ddfc5e6c4fc-ee6dabeb', 'SUCCESS', 'job', NULL, NULL, NULL, NULL, NULL, NULL, 'be8a3db2f2404bf2addd01b495c191c8', 1798745909047, 1798745909082, 'jobs-2', NULL, NULL, NULL, 1, 'slack', NULL, NULL, NULL, 1798745909059, NULL, 2, 'C0APPROVALS', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798745909082, NULL, NULL, NULL, false, 'sayso', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('18f66ddfc91f65ad-1d7fb2e9', 'SUCCESS', 'job', NULL, NULL, NULL, NULL, NULL, NULL, 'be8a3db2f2404bf2addd01b495c191c8', 1798745909101, 1798745909130, 'jobs-2', NULL, NULL, NULL, 1, 'slack', NULL, NULL, NULL, 1798745909110, NULL, 2, 'C0APPROVALS', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798745909130, NULL, NULL, NULL, false, 'sayso', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('18f66ddfcc980722-365193c3', 'SUCCESS', 'job', NULL, NULL, NULL, NULL, NULL, NULL, 'be8a3db2f2404bf2addd01b495c191c8', 1798745909159, 1798745909190, 'jobs-2', NULL, NULL, NULL, 1, 'slack', NULL, NULL, NULL, 1798745909170, NULL, 2, 'C0APPROVALS', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798745909190, NULL, NULL, NULL, false, 'sayso', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('18f66ddfd07688c5-83c3503a', 'ENQUEUED', 'job', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1798745909227, 1798745909227, 'jobs-2', NULL, NULL, NULL, 0, 'updates', NULL, NULL, NULL, NULL, NULL, 1, 'C0APPROVALS:updates', NULL, '243e42e3-7122-4fd5-ac45-9c50fccdcf2e', NULL, 'portable_json', NULL, false, false, NULL, NULL, NULL, NULL, false, 'sayso', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('18f66ddfd076eb97-aaa0f9fc', 'ENQUEUED', 'job', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1798745909228, 1798745909228, 'jobs-2', NULL, NULL, NULL, 0, 'slack', NULL, NULL, NULL, NULL, NULL, 1, 'C0APPROVALS', NULL, '5687fde1-dc0e-4b98-977a-240fccca2ad3', NULL, 'portable_json', NULL, false, false, NULL, NULL, NULL, NULL, false, 'sayso', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('18f66ddfd076de54-285818ef', 'SUCCESS', 'job', NULL, NULL, NULL, NULL, NULL, NULL, 'be8a3db2f2404bf2addd01b495c191c8', 1798745909227, 1798745909266, 'jobs-2', NULL, NULL, NULL, 1, 'slack', NULL, NULL, NULL, 1798745909240, NULL, 1, 'C0APPROVALS', NULL, NULL, NULL, 'portable_json', NULL, false, false, 1798745909266, NULL, NULL, NULL, false, 'sayso', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('18f66de002f97013-273e1575', 'ENQUEUED', 'job', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1798745910074, 1798745910074, 'jobs-2', NULL, NULL, NULL, 0, 'runs', NULL, NULL, NULL, NULL, NULL, 2, 'queued', NULL, '511c50ce-b6f1-42cc-981d-edd101f7dfb7', NULL, 'portable_json', NULL, false, false, NULL, NULL, NULL, NULL, false, 'sayso', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.checkpoint_blobs VALUES ('waiting', '', '__start__', '00000000000000000000000000000001.0.44608763484242064', 'msgpack', '\x81a6616d6f756e7401');
INSERT INTO public.checkpoint_blobs VALUES ('half', '', '__start__', '00000000000000000000000000000001.0.16208131996720632', 'msgpack', '\x81a6616d6f756e74cd01c2');
INSERT INTO public.checkpoint_blobs VALUES ('failed', '', '__start__', '00000000000000000000000000000001.0.6207374199243962', 'msgpack', '\x81a6616d6f756e7403');
INSERT INTO public.checkpoint_blobs VALUES ('failed', '', 'first', '00000000000000000000000000000003.0.6318726863690471', 'msgpack', '\x88a8617070726f766564c3a86465636973696f6ea7617070726f7665a8617070726f766572a75530414c494345a9617070726f7665727391a75530414c494345a46e6f7465c0a6726561736f6ec0a46172677381a6616d6f756e7403a7676174655f6964bd676174655f393663323135373132393630653738313664346634346665');
INSERT INTO public.checkpoint_blobs VALUES ('declined', '', '__start__', '00000000000000000000000000000001.0.7600540203999865', 'msgpack', '\x81a6616d6f756e7404');
INSERT INTO public.checkpoint_blobs VALUES ('declined', '', 'first', '00000000000000000000000000000003.0.5072746972647126', 'msgpack', '\xc7890293a5736179736fa84465636c696e656488a8617070726f766564c2a86465636973696f6ea672656a656374a8617070726f766572a75530414c494345a9617070726f7665727390a46e6f7465c0a6726561736f6ec0a46172677381a6616d6f756e7404a7676174655f6964bd676174655f366438326564653261643261636131363131373066613563');
INSERT INTO public.checkpoint_blobs VALUES ('ticket', '', '__start__', '00000000000000000000000000000001.0.5607665353643794', 'msgpack', '\x82a97469636b65745f6964a67469636b6574a4626f6479b8506c6561736520726566756e64206f726465722035303030');
INSERT INTO public.checkpoint_blobs VALUES ('ticket', '', 'reading', '00000000000000000000000000000003.0.20792646698317974', 'msgpack', '\x89a6696e74656e74ae726566756e645f72657175657374a6616d6f756e74c0aa63757272656e6369657390ae616d6f756e745f756e636c656172c2af616d6f756e745f69735f6173696465c2af69735f61626f75745f615f70617274c2a66f726465727391a435303030ac756e7265636f676e69736564c0a770726f626c656dc0');
INSERT INTO public.checkpoint_blobs VALUES ('ticket', '', 'plan', '00000000000000000000000000000004.0.48053757862988733', 'msgpack', '\x85a86465636973696f6ea361736ba7726561736f6e7392d928526566756e6473206f66202435302e3030206f72206d6f7265206e656564206120706572736f6e2ed943546865207469636b657420686173206e6f20656d61696c206164647265737320746f2073686f77207468617420746865207061796d656e74206973207468656972732ea77061796d656e748ca26964ab73616d706c655f35303030a56f72646572a435303030a6656d61696c7391b8637573746f6d657235303030406578616d706c652e636f6da6616d6f756e74a63132302e3030a863757272656e6379a3555344a7706169645f6f6eaa323032362d31322d3236a86469737075746564c2a7726566756e647390a375726cc0a673616d706c65c3a5646f756274c0ab77686f73655f6d6f6e6579c0a6616d6f756e74a63132302e3030ad6f746865725f6d61746368657390');
INSERT INTO public.checkpoint_migrations VALUES (0);
INSERT INTO public.checkpoint_migrations VALUES (1);
INSERT INTO public.checkpoint_migrations VALUES (2);
INSERT INTO public.checkpoint_migrations VALUES (3);
INSERT INTO public.checkpoint_migrations VALUES (4);
INSERT INTO public.checkpoint_migrations VALUES (5);
INSERT INTO public.checkpoint_migrations VALUES (6);
INSERT INTO public.checkpoint_migrations VALUES (7);
INSERT INTO public.checkpoint_migrations VALUES (8);
INSERT INTO public.checkpoint_migrations VALUES (9);
INSERT INTO public.checkpoint_writes VALUES ('waiting', '', '1f20551c-099a-64d4-bfff-1be0d8ad7298', 'e2d35d5c-4356-86d1-0460-2fd8ff7254a2', 0, 'amount', 'msgpack', '\x01', '');
INSERT INTO public.checkpoint_writes VALUES ('waiting', '', '1f20551c-099a-64d4-bfff-1be0d8ad7298', 'e2d35d5c-4356-86d1-0460-2fd8ff7254a2', 1, 'branch:to:ask', 'null', '\x', '');
INSERT INTO public.checkpoint_writes VALUES ('waiting', '', '1f20551c-099f-69e6-8000-5f05bf42a020', 'ca13a677-0b9a-3331-03ff-c56694933023', -3, '__interrupt__', 'msgpack', '\x91c7880293af6c616e6767726170682e7479706573a9496e7465727275707483a576616c756582a87175657374696f6ea650617920313fa6616374696f6e82a46e616d65a3706179a46172677381a6616d6f756e7401a26964d9203339383866323238386462366364623031383838646537373135323763616235af726573706f6e73655f736368656d61c0', '');
INSERT INTO public.checkpoint_writes VALUES ('half', '', '1f20551c-0a8c-6ef0-bfff-2c8471b2575b', 'c5710fa7-d222-84c2-b0a1-9ae35211a007', 0, 'amount', 'msgpack', '\xcd01c2', '');
INSERT INTO public.checkpoint_writes VALUES ('half', '', '1f20551c-0a8c-6ef0-bfff-2c8471b2575b', 'c5710fa7-d222-84c2-b0a1-9ae35211a007', 1, 'branch:to:ask', 'null', '\x', '');
INSERT INTO public.checkpoint_writes VALUES ('half', '', '1f20551c-0a8e-6bc7-8000-e8a1d65470e8', '8466b4ee-0bd2-2adf-9e3d-d4b63811a143', -3, '__interrupt__', 'msgpack', '\x91c78c0293af6c616e6767726170682e7479706573a9496e7465727275707483a576616c756582a87175657374696f6ea8506179203435303fa6616374696f6e82a46e616d65a3706179a46172677381a6616d6f756e74cd01c2a26964d9203461343630313931316532393361373762663765336335326566623064363539af726573706f6e73655f736368656d61c0', '');
INSERT INTO public.checkpoint_writes VALUES ('failed', '', '1f20551c-0c21-6cc1-bfff-3e388f5546a8', 'e7c1563d-37cd-d328-9810-c4b405642ed8', 0, 'amount', 'msgpack', '\x03', '');
INSERT INTO public.checkpoint_writes VALUES ('failed', '', '1f20551c-0c21-6cc1-bfff-3e388f5546a8', 'e7c1563d-37cd-d328-9810-c4b405642ed8', 1, 'branch:to:ask', 'null', '\x', '');
INSERT INTO public.checkpoint_writes VALUES ('failed', '', '1f20551c-0c23-653b-8000-6d23037bcc56', 'f9a81f47-63d3-ec54-c710-86b05e826cd7', -3, '__interrupt__', 'msgpack', '\x91c7880293af6c616e6767726170682e7479706573a9496e7465727275707483a576616c756582a87175657374696f6ea650617920333fa6616374696f6e82a46e616d65a3706179a46172677381a6616d6f756e7403a26964d9203137653735656666643131613333636161313532353233656133636633326336af726573706f6e73655f736368656d61c0', '');
INSERT INTO public.checkpoint_writes VALUES ('failed', '', '1f20551c-0c23-653b-8000-6d23037bcc56', 'f9a81f47-63d3-ec54-c710-86b05e826cd7', -4, '__resume__', 'msgpack', '\x9188a8617070726f766564c3a86465636973696f6ea7617070726f7665a8617070726f766572a75530414c494345a9617070726f7665727391a75530414c494345a46e6f7465c0a6726561736f6ec0a46172677381a6616d6f756e7403a7676174655f6964bd676174655f393663323135373132393630653738313664346634346665', '');
INSERT INTO public.checkpoint_writes VALUES ('failed', '', '1f20551c-0c23-653b-8000-6d23037bcc56', 'f9a81f47-63d3-ec54-c710-86b05e826cd7', 1, 'first', 'msgpack', '\x88a8617070726f766564c3a86465636973696f6ea7617070726f7665a8617070726f766572a75530414c494345a9617070726f7665727391a75530414c494345a46e6f7465c0a6726561736f6ec0a46172677381a6616d6f756e7403a7676174655f6964bd676174655f393663323135373132393630653738313664346634346665', '');
INSERT INTO public.checkpoint_writes VALUES ('failed', '', '1f20551c-0c23-653b-8000-6d23037bcc56', 'f9a81f47-63d3-ec54-c710-86b05e826cd7', 2, 'branch:to:confirm', 'null', '\x', '');
INSERT INTO public.checkpoint_writes VALUES ('failed', '', '1f20551c-0ce5-6c2c-8001-5b12d54f4a65', '7f7bdb2a-50ac-568b-270e-ff258435ca3b', 0, 'branch:to:act', 'null', '\x', '');
INSERT INTO public.checkpoint_writes VALUES ('failed', '', '1f20551c-0ceb-66e1-8002-2d670703fe4c', 'c539145d-2d34-51c2-b4ea-a1a212a6cd31', -1, '__error__', 'msgpack', '\xd92252756e74696d654572726f7228275468652062616e6b20697320636c6f7365642729', '');
INSERT INTO public.checkpoint_writes VALUES ('declined', '', '1f20551c-0d97-6b7d-bfff-5e718bdf16e8', 'c297c1c6-4a7f-0a16-7071-e5c010b6280a', 0, 'amount', 'msgpack', '\x04', '');
INSERT INTO public.checkpoint_writes VALUES ('declined', '', '1f20551c-0d97-6b7d-bfff-5e718bdf16e8', 'c297c1c6-4a7f-0a16-7071-e5c010b6280a', 1, 'branch:to:ask', 'null', '\x', '');
INSERT INTO public.checkpoint_writes VALUES ('declined', '', '1f20551c-0d99-6437-8000-000193a10602', '1c645bae-544e-f455-3201-ca3fcc0e5654', -3, '__interrupt__', 'msgpack', '\x91c7880293af6c616e6767726170682e7479706573a9496e7465727275707483a576616c756582a87175657374696f6ea650617920343fa6616374696f6e82a46e616d65a3706179a46172677381a6616d6f756e7404a26964d9203835613237373663633139386435613435333735303363383032613039663931af726573706f6e73655f736368656d61c0', '');
INSERT INTO public.checkpoint_writes VALUES ('declined', '', '1f20551c-0d99-6437-8000-000193a10602', '1c645bae-544e-f455-3201-ca3fcc0e5654', -4, '__resume__', 'msgpack', '\x91c7890293a5736179736fa84465636c696e656488a8617070726f766564c2a86465636973696f6ea672656a656374a8617070726f766572a75530414c494345a9617070726f7665727390a46e6f7465c0a6726561736f6ec0a46172677381a6616d6f756e7404a7676174655f6964bd676174655f366438326564653261643261636131363131373066613563', '');
INSERT INTO public.checkpoint_writes VALUES ('declined', '', '1f20551c-0d99-6437-8000-000193a10602', '1c645bae-544e-f455-3201-ca3fcc0e5654', 1, 'first', 'msgpack', '\xc7890293a5736179736fa84465636c696e656488a8617070726f766564c2a86465636973696f6ea672656a656374a8617070726f766572a75530414c494345a9617070726f7665727390a46e6f7465c0a6726561736f6ec0a46172677381a6616d6f756e7404a7676174655f6964bd676174655f366438326564653261643261636131363131373066613563', '');
INSERT INTO public.checkpoint_writes VALUES ('declined', '', '1f20551c-0d99-6437-8000-000193a10602', '1c645bae-544e-f455-3201-ca3fcc0e5654', 2, 'branch:to:confirm', 'null', '\x', '');
INSERT INTO public.checkpoint_writes VALUES ('declined', '', '1f20551c-0ed7-635a-8001-14343634086f', 'fba33689-a926-b453-f8c8-b4f4a361751f', -3, '__interrupt__', 'msgpack', '\x91c76b0293af6c616e6767726170682e7479706573a9496e7465727275707483a576616c7565b254656c6c2074686520637573746f6d65723fa26964d9203134653435333935626239336239316337383230623534303162643265623332af726573706f6e73655f736368656d61c0', '');
INSERT INTO public.checkpoint_writes VALUES ('ticket', '', '1f20551c-0fb2-6dc5-bfff-66d6ba25445a', 'c3bf5d09-1114-e0ae-6306-8e5a16ae7644', 0, 'ticket_id', 'msgpack', '\xa67469636b6574', '');
INSERT INTO public.checkpoint_writes VALUES ('ticket', '', '1f20551c-0fb2-6dc5-bfff-66d6ba25445a', 'c3bf5d09-1114-e0ae-6306-8e5a16ae7644', 1, 'body', 'msgpack', '\xb8506c6561736520726566756e64206f726465722035303030', '');
INSERT INTO public.checkpoint_writes VALUES ('ticket', '', '1f20551c-0fb2-6dc5-bfff-66d6ba25445a', 'c3bf5d09-1114-e0ae-6306-8e5a16ae7644', 2, 'branch:to:classify', 'null', '\x', '');
INSERT INTO public.checkpoint_writes VALUES ('ticket', '', '1f20551c-0fb6-6347-8000-50c404b1c58c', 'dc92a91e-c75f-f9ea-1cb0-c54c89106ab7', 0, 'reading', 'msgpack', '\x89a6696e74656e74ae726566756e645f72657175657374a6616d6f756e74c0aa63757272656e6369657390ae616d6f756e745f756e636c656172c2af616d6f756e745f69735f6173696465c2af69735f61626f75745f615f70617274c2a66f726465727391a435303030ac756e7265636f676e69736564c0a770726f626c656dc0', '');
INSERT INTO public.checkpoint_writes VALUES ('ticket', '', '1f20551c-0fb6-6347-8000-50c404b1c58c', 'dc92a91e-c75f-f9ea-1cb0-c54c89106ab7', 1, 'branch:to:check_policy', 'null', '\x', '');
INSERT INTO public.checkpoint_writes VALUES ('ticket', '', '1f20551c-0fd5-6f84-8001-b2e05291304f', '8ee5fc05-aa4d-d42d-8392-fe465ebc45b3', 0, 'plan', 'msgpack', '\x85a86465636973696f6ea361736ba7726561736f6e7392d928526566756e6473206f66202435302e3030206f72206d6f7265206e656564206120706572736f6e2ed943546865207469636b657420686173206e6f20656d61696c206164647265737320746f2073686f77207468617420746865207061796d656e74206973207468656972732ea77061796d656e748ca26964ab73616d706c655f35303030a56f72646572a435303030a6656d61696c7391b8637573746f6d657235303030406578616d706c652e636f6da6616d6f756e74a63132302e3030a863757272656e6379a3555344a7706169645f6f6eaa323032362d31322d3236a86469737075746564c2a7726566756e647390a375726cc0a673616d706c65c3a5646f756274c0ab77686f73655f6d6f6e6579c0a6616d6f756e74a63132302e3030ad6f746865725f6d61746368657390', '');
INSERT INTO public.checkpoint_writes VALUES ('ticket', '', '1f20551c-0fd5-6f84-8001-b2e05291304f', '8ee5fc05-aa4d-d42d-8392-fe465ebc45b3', 1, 'branch:to:acknowledge', 'null', '\x', '');
INSERT INTO public.checkpoint_writes VALUES ('ticket', '', '1f20551c-0fe6-6d94-8002-3908e4f8e39e', '7e758024-e5a9-bcb8-6914-10777c0489e3', 0, 'is_acknowledged', 'msgpack', '\xc3', '');
INSERT INTO public.checkpoint_writes VALUES ('ticket', '', '1f20551c-0fe6-6d94-8002-3908e4f8e39e', '7e758024-e5a9-bcb8-6914-10777c0489e3', 1, 'branch:to:gate', 'null', '\x', '');
INSERT INTO public.checkpoint_writes VALUES ('ticket', '', '1f20551c-0fed-6fb9-8003-5eca3995d44c', '59531451-7242-9eaa-ae5d-52cfe0e6cb6d', -3, '__interrupt__', 'msgpack', '\x91c803680293af6c616e6767726170682e7479706573a9496e7465727275707483a576616c756586a87175657374696f6ebd526566756e6420243132302e3030206f6e206f7264657220353030303fa9726174696f6e616c65d96c526566756e6473206f66202435302e3030206f72206d6f7265206e656564206120706572736f6e2e20546865207469636b657420686173206e6f20656d61696c206164647265737320746f2073686f77207468617420746865207061796d656e74206973207468656972732ea7636f6e7465787485ae437573746f6d65722077726f7465b8506c6561736520726566756e64206f726465722035303030a75061796d656e74d944243132302e303020666f72206f7264657220353030302c207061696420323620446563203230323620627920637573746f6d657235303030406578616d706c652e636f6daf4561726c69657220726566756e6473a46e6f6e65b05374696c6c20726566756e6461626c65a7243132302e3030a64c6564676572be53616d706c65206c65646765723a206e6f206d6f6e6579206d6f7665732eac616c7465726e61746976657392af456469742074686520616d6f756e74bf52656a6563742c20616e64206f666665722061207265706c6163656d656e74a6616374696f6e83a46e616d65ac69737375655f726566756e64a46172677383a6616d6f756e74c7180093a7646563696d616ca7446563696d616ca63132302e3030a863757272656e6379a3555344a77061796d656e74ab73616d706c655f35303030a6736368656d6183a474797065a66f626a656374a8726571756972656491a6616d6f756e74aa70726f7065727469657383a6616d6f756e7484a474797065a66e756d626572b06578636c75736976654d696e696d756d00a76d6178696d756dc7180093a7646563696d616ca7446563696d616ca63132302e3030aa6d756c7469706c654f66c7160093a7646563696d616ca7446563696d616ca4302e3031a863757272656e637982a474797065a6737472696e67a8726561644f6e6c79c3a77061796d656e7482a474797065a6737472696e67a8726561644f6e6c79c3a96465636973696f6e7393a7617070726f7665a465646974a672656a656374a26964d9203035336330363230373834343564363635353030336536303038316237303037af726573706f6e73655f736368656d61c0', '');
INSERT INTO public.checkpoints VALUES ('waiting', '', '1f20551c-099a-64d4-bfff-1be0d8ad7298', NULL, NULL, '{"v": 4, "id": "1f20551c-099a-64d4-bfff-1be0d8ad7298", "ts": "2026-12-31T19:38:28.369103+00:00", "versions_seen": {"__input__": {}}, "channel_values": {}, "channel_versions": {"__start__": "00000000000000000000000000000001.0.44608763484242064"}, "updated_channels": ["__start__"]}', '{"step": -1, "source": "input", "parents": {}, "sayso_step": "start", "sayso_turn": 1, "sayso_graph": "pay"}');
INSERT INTO public.checkpoints VALUES ('waiting', '', '1f20551c-099f-69e6-8000-5f05bf42a020', '1f20551c-099a-64d4-bfff-1be0d8ad7298', NULL, '{"v": 4, "id": "1f20551c-099f-69e6-8000-5f05bf42a020", "ts": "2026-12-31T19:38:28.371288+00:00", "versions_seen": {"__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.44608763484242064"}}, "channel_values": {"amount": 1, "branch:to:ask": null}, "channel_versions": {"amount": "00000000000000000000000000000002.0.4576872524218363", "__start__": "00000000000000000000000000000002.0.4576872524218363", "branch:to:ask": "00000000000000000000000000000002.0.4576872524218363"}, "updated_channels": ["amount", "branch:to:ask"]}', '{"step": 0, "source": "loop", "parents": {}, "sayso_step": "start", "sayso_turn": 1, "sayso_graph": "pay"}');
INSERT INTO public.checkpoints VALUES ('half', '', '1f20551c-0a8c-6ef0-bfff-2c8471b2575b', NULL, NULL, '{"v": 4, "id": "1f20551c-0a8c-6ef0-bfff-2c8471b2575b", "ts": "2026-12-31T19:38:28.468497+00:00", "versions_seen": {"__input__": {}}, "channel_values": {}, "channel_versions": {"__start__": "00000000000000000000000000000001.0.16208131996720632"}, "updated_channels": ["__start__"]}', '{"step": -1, "source": "input", "parents": {}, "sayso_step": "start", "sayso_turn": 1, "sayso_graph": "pay"}');
INSERT INTO public.checkpoints VALUES ('half', '', '1f20551c-0a8e-6bc7-8000-e8a1d65470e8', '1f20551c-0a8c-6ef0-bfff-2c8471b2575b', NULL, '{"v": 4, "id": "1f20551c-0a8e-6bc7-8000-e8a1d65470e8", "ts": "2026-12-31T19:38:28.469234+00:00", "versions_seen": {"__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.16208131996720632"}}, "channel_values": {"amount": 450, "branch:to:ask": null}, "channel_versions": {"amount": "00000000000000000000000000000002.2.5827916279030916e-06", "__start__": "00000000000000000000000000000002.2.5827916279030916e-06", "branch:to:ask": "00000000000000000000000000000002.2.5827916279030916e-06"}, "updated_channels": ["amount", "branch:to:ask"]}', '{"step": 0, "source": "loop", "parents": {}, "sayso_step": "start", "sayso_turn": 1, "sayso_graph": "pay"}');
INSERT INTO public.checkpoints VALUES ('failed', '', '1f20551c-0c21-6cc1-bfff-3e388f5546a8', NULL, NULL, '{"v": 4, "id": "1f20551c-0c21-6cc1-bfff-3e388f5546a8", "ts": "2026-12-31T19:38:28.634328+00:00", "versions_seen": {"__input__": {}}, "channel_values": {}, "channel_versions": {"__start__": "00000000000000000000000000000001.0.6207374199243962"}, "updated_channels": ["__start__"]}', '{"step": -1, "source": "input", "parents": {}, "sayso_step": "start", "sayso_turn": 1, "sayso_graph": "pay"}');
INSERT INTO public.checkpoints VALUES ('failed', '', '1f20551c-0c23-653b-8000-6d23037bcc56', '1f20551c-0c21-6cc1-bfff-3e388f5546a8', NULL, '{"v": 4, "id": "1f20551c-0c23-653b-8000-6d23037bcc56", "ts": "2026-12-31T19:38:28.634954+00:00", "versions_seen": {"__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.6207374199243962"}}, "channel_values": {"amount": 3, "branch:to:ask": null}, "channel_versions": {"amount": "00000000000000000000000000000002.0.697480424787842", "__start__": "00000000000000000000000000000002.0.697480424787842", "branch:to:ask": "00000000000000000000000000000002.0.697480424787842"}, "updated_channels": ["amount", "branch:to:ask"]}', '{"step": 0, "source": "loop", "parents": {}, "sayso_step": "start", "sayso_turn": 1, "sayso_graph": "pay"}');
INSERT INTO public.checkpoints VALUES ('failed', '', '1f20551c-0ce5-6c2c-8001-5b12d54f4a65', '1f20551c-0c23-653b-8000-6d23037bcc56', NULL, '{"v": 4, "id": "1f20551c-0ce5-6c2c-8001-5b12d54f4a65", "ts": "2026-12-31T19:38:28.714587+00:00", "versions_seen": {"ask": {"branch:to:ask": "00000000000000000000000000000002.0.697480424787842"}, "__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.6207374199243962"}, "__interrupt__": {"amount": "00000000000000000000000000000002.0.697480424787842", "__start__": "00000000000000000000000000000002.0.697480424787842", "branch:to:ask": "00000000000000000000000000000002.0.697480424787842"}}, "channel_values": {"amount": 3, "branch:to:confirm": null}, "channel_versions": {"first": "00000000000000000000000000000003.0.6318726863690471", "amount": "00000000000000000000000000000002.0.697480424787842", "__start__": "00000000000000000000000000000002.0.697480424787842", "branch:to:ask": "00000000000000000000000000000003.0.6318726863690471", "branch:to:confirm": "00000000000000000000000000000003.0.6318726863690471"}, "updated_channels": ["branch:to:confirm", "first"]}', '{"step": 1, "source": "loop", "parents": {}, "sayso_step": "resume", "sayso_turn": 1, "sayso_graph": "pay"}');
INSERT INTO public.checkpoints VALUES ('failed', '', '1f20551c-0ceb-66e1-8002-2d670703fe4c', '1f20551c-0ce5-6c2c-8001-5b12d54f4a65', NULL, '{"v": 4, "id": "1f20551c-0ceb-66e1-8002-2d670703fe4c", "ts": "2026-12-31T19:38:28.716914+00:00", "versions_seen": {"ask": {"branch:to:ask": "00000000000000000000000000000002.0.697480424787842"}, "confirm": {"branch:to:confirm": "00000000000000000000000000000003.0.6318726863690471"}, "__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.6207374199243962"}, "__interrupt__": {"amount": "00000000000000000000000000000002.0.697480424787842", "__start__": "00000000000000000000000000000002.0.697480424787842", "branch:to:ask": "00000000000000000000000000000002.0.697480424787842"}}, "channel_values": {"amount": 3, "branch:to:act": null}, "channel_versions": {"first": "00000000000000000000000000000003.0.6318726863690471", "amount": "00000000000000000000000000000002.0.697480424787842", "__start__": "00000000000000000000000000000002.0.697480424787842", "branch:to:act": "00000000000000000000000000000004.0.48522697484748967", "branch:to:ask": "00000000000000000000000000000003.0.6318726863690471", "branch:to:confirm": "00000000000000000000000000000004.0.48522697484748967"}, "updated_channels": ["branch:to:act"]}', '{"step": 2, "source": "loop", "parents": {}, "sayso_step": "resume", "sayso_turn": 1, "sayso_graph": "pay"}');
INSERT INTO public.checkpoints VALUES ('declined', '', '1f20551c-0d97-6b7d-bfff-5e718bdf16e8', NULL, NULL, '{"v": 4, "id": "1f20551c-0d97-6b7d-bfff-5e718bdf16e8", "ts": "2026-12-31T19:38:28.787488+00:00", "versions_seen": {"__input__": {}}, "channel_values": {}, "channel_versions": {"__start__": "00000000000000000000000000000001.0.7600540203999865"}, "updated_channels": ["__start__"]}', '{"step": -1, "source": "input", "parents": {}, "sayso_step": "start", "sayso_turn": 1, "sayso_graph": "pay"}');
INSERT INTO public.checkpoints VALUES ('ticket', '', '1f20551c-0fb2-6dc5-bfff-66d6ba25445a', NULL, NULL, '{"v": 4, "id": "1f20551c-0fb2-6dc5-bfff-66d6ba25445a", "ts": "2026-12-31T19:38:29.008318+00:00", "versions_seen": {"__input__": {}}, "channel_values": {}, "channel_versions": {"__start__": "00000000000000000000000000000001.0.5607665353643794"}, "updated_channels": ["__start__"]}', '{"step": -1, "source": "input", "parents": {}, "sayso_step": "start", "sayso_turn": 1, "sayso_graph": "triage"}');
INSERT INTO public.checkpoints VALUES ('declined', '', '1f20551c-0d99-6437-8000-000193a10602', '1f20551c-0d97-6b7d-bfff-5e718bdf16e8', NULL, '{"v": 4, "id": "1f20551c-0d99-6437-8000-000193a10602", "ts": "2026-12-31T19:38:28.788116+00:00", "versions_seen": {"__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.7600540203999865"}}, "channel_values": {"amount": 4, "branch:to:ask": null}, "channel_versions": {"amount": "00000000000000000000000000000002.0.17733817832268473", "__start__": "00000000000000000000000000000002.0.17733817832268473", "branch:to:ask": "00000000000000000000000000000002.0.17733817832268473"}, "updated_channels": ["amount", "branch:to:ask"]}', '{"step": 0, "source": "loop", "parents": {}, "sayso_step": "start", "sayso_turn": 1, "sayso_graph": "pay"}');
INSERT INTO public.checkpoints VALUES ('declined', '', '1f20551c-0ed7-635a-8001-14343634086f', '1f20551c-0d99-6437-8000-000193a10602', NULL, '{"v": 4, "id": "1f20551c-0ed7-635a-8001-14343634086f", "ts": "2026-12-31T19:38:28.918345+00:00", "versions_seen": {"ask": {"branch:to:ask": "00000000000000000000000000000002.0.17733817832268473"}, "__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.7600540203999865"}, "__interrupt__": {"amount": "00000000000000000000000000000002.0.17733817832268473", "__start__": "00000000000000000000000000000002.0.17733817832268473", "branch:to:ask": "00000000000000000000000000000002.0.17733817832268473"}}, "channel_values": {"amount": 4, "branch:to:confirm": null}, "channel_versions": {"first": "00000000000000000000000000000003.0.5072746972647126", "amount": "00000000000000000000000000000002.0.17733817832268473", "__start__": "00000000000000000000000000000002.0.17733817832268473", "branch:to:ask": "00000000000000000000000000000003.0.5072746972647126", "branch:to:confirm": "00000000000000000000000000000003.0.5072746972647126"}, "updated_channels": ["branch:to:confirm", "first"]}', '{"step": 1, "source": "loop", "parents": {}, "sayso_step": "resume", "sayso_turn": 1, "sayso_graph": "pay"}');
INSERT INTO public.checkpoints VALUES ('ticket', '', '1f20551c-0fb6-6347-8000-50c404b1c58c', '1f20551c-0fb2-6dc5-bfff-66d6ba25445a', NULL, '{"v": 4, "id": "1f20551c-0fb6-6347-8000-50c404b1c58c", "ts": "2026-12-31T19:38:29.009687+00:00", "versions_seen": {"__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.5607665353643794"}}, "channel_values": {"body": "Please refund order 5000", "ticket_id": "ticket", "branch:to:classify": null}, "channel_versions": {"body": "00000000000000000000000000000002.0.030611113261442946", "__start__": "00000000000000000000000000000002.0.030611113261442946", "ticket_id": "00000000000000000000000000000002.0.030611113261442946", "branch:to:classify": "00000000000000000000000000000002.0.030611113261442946"}, "updated_channels": ["body", "branch:to:classify", "ticket_id"]}', '{"step": 0, "source": "loop", "parents": {}, "sayso_step": "start", "sayso_turn": 1, "sayso_graph": "triage"}');
INSERT INTO public.checkpoints VALUES ('ticket', '', '1f20551c-0fd5-6f84-8001-b2e05291304f', '1f20551c-0fb6-6347-8000-50c404b1c58c', NULL, '{"v": 4, "id": "1f20551c-0fd5-6f84-8001-b2e05291304f", "ts": "2026-12-31T19:38:29.022683+00:00", "versions_seen": {"classify": {"branch:to:classify": "00000000000000000000000000000002.0.030611113261442946"}, "__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.5607665353643794"}}, "channel_values": {"body": "Please refund order 5000", "ticket_id": "ticket", "branch:to:check_policy": null}, "channel_versions": {"body": "00000000000000000000000000000002.0.030611113261442946", "reading": "00000000000000000000000000000003.0.20792646698317974", "__start__": "00000000000000000000000000000002.0.030611113261442946", "ticket_id": "00000000000000000000000000000002.0.030611113261442946", "branch:to:classify": "00000000000000000000000000000003.0.20792646698317974", "branch:to:check_policy": "00000000000000000000000000000003.0.20792646698317974"}, "updated_channels": ["branch:to:check_policy", "reading"]}', '{"step": 1, "source": "loop", "parents": {}, "sayso_step": "start", "sayso_turn": 1, "sayso_graph": "triage"}');
INSERT INTO public.checkpoints VALUES ('ticket', '', '1f20551c-0fe6-6d94-8002-3908e4f8e39e', '1f20551c-0fd5-6f84-8001-b2e05291304f', NULL, '{"v": 4, "id": "1f20551c-0fe6-6d94-8002-3908e4f8e39e", "ts": "2026-12-31T19:38:29.029601+00:00", "versions_seen": {"classify": {"branch:to:classify": "00000000000000000000000000000002.0.030611113261442946"}, "__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.5607665353643794"}, "check_policy": {"branch:to:check_policy": "00000000000000000000000000000003.0.20792646698317974"}}, "channel_values": {"body": "Please refund order 5000", "ticket_id": "ticket", "branch:to:acknowledge": null}, "channel_versions": {"body": "00000000000000000000000000000002.0.030611113261442946", "plan": "00000000000000000000000000000004.0.48053757862988733", "reading": "00000000000000000000000000000003.0.20792646698317974", "__start__": "00000000000000000000000000000002.0.030611113261442946", "ticket_id": "00000000000000000000000000000002.0.030611113261442946", "branch:to:classify": "00000000000000000000000000000003.0.20792646698317974", "branch:to:acknowledge": "00000000000000000000000000000004.0.48053757862988733", "branch:to:check_policy": "00000000000000000000000000000004.0.48053757862988733"}, "updated_channels": ["branch:to:acknowledge", "plan"]}', '{"step": 2, "source": "loop", "parents": {}, "sayso_step": "start", "sayso_turn": 1, "sayso_graph": "triage"}');
INSERT INTO public.checkpoints VALUES ('ticket', '', '1f20551c-0fed-6fb9-8003-5eca3995d44c', '1f20551c-0fe6-6d94-8002-3908e4f8e39e', NULL, '{"v": 4, "id": "1f20551c-0fed-6fb9-8003-5eca3995d44c", "ts": "2026-12-31T19:38:29.032523+00:00", "versions_seen": {"classify": {"branch:to:classify": "00000000000000000000000000000002.0.030611113261442946"}, "__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.5607665353643794"}, "acknowledge": {"branch:to:acknowledge": "00000000000000000000000000000004.0.48053757862988733"}, "check_policy": {"branch:to:check_policy": "00000000000000000000000000000003.0.20792646698317974"}}, "channel_values": {"body": "Please refund order 5000", "ticket_id": "ticket", "branch:to:gate": null, "is_acknowledged": true}, "channel_versions": {"body": "00000000000000000000000000000002.0.030611113261442946", "plan": "00000000000000000000000000000004.0.48053757862988733", "reading": "00000000000000000000000000000003.0.20792646698317974", "__start__": "00000000000000000000000000000002.0.030611113261442946", "ticket_id": "00000000000000000000000000000002.0.030611113261442946", "branch:to:gate": "00000000000000000000000000000005.0.6063628398860778", "is_acknowledged": "00000000000000000000000000000005.0.6063628398860778", "branch:to:classify": "00000000000000000000000000000003.0.20792646698317974", "branch:to:acknowledge": "00000000000000000000000000000005.0.6063628398860778", "branch:to:check_policy": "00000000000000000000000000000004.0.48053757862988733"}, "updated_channels": ["branch:to:gate", "is_acknowledged"]}', '{"step": 3, "source": "loop", "parents": {}, "sayso_step": "start", "sayso_turn": 1, "sayso_graph": "triage"}');
INSERT INTO public.sayso_audit VALUES (1, '2026-12-31 19:38:27.882884+00', 'rules_changed', '', NULL, NULL, '{"rules_version": "d8cc2616f573716bddc2f4e55794017c", "names": ["large", "tips", "checked"]}', '{"rules": [{"name": "", "channel": "C0APPROVALS", "approvers": ["channel"]}, {"name": "large", "action": "pay", "above": {"amount": "200"}, "channel": "C0APPROVALS", "approvers": ["channel"], "quorum": 2}, {"name": "tips", "action": "tip", "channel": "C0APPROVALS", "approvers": ["channel"], "decide": "approve", "max_total": {"amount": "10"}, "per": "P10Y"}, {"name": "checked", "action": "check", "channel": "C0APPROVALS", "approvers": ["channel"], "decide": "approve", "spot_check": 1.0}], "answers": []}');
INSERT INTO public.sayso_audit VALUES (2, '2026-12-31 19:38:28.313636+00', 'submitted', 'waiting', NULL, NULL, '{"graph": "pay", "turn": 1}', NULL);
INSERT INTO public.sayso_audit VALUES (3, '2026-12-31 19:38:28.353744+00', 'running', 'waiting', NULL, NULL, '{"attempt": 1}', NULL);
INSERT INTO public.sayso_audit VALUES (4, '2026-12-31 19:38:28.383982+00', 'asked', 'waiting', 'gate_19ca69bd2375cce48a399946', NULL, '{"question": "Pay 1?", "action": "pay", "args": {"amount": 1}, "rule": "", "channel": "C0APPROVALS"}', '{"args": {"amount": 1}, "rationale": "", "context": {}, "links": {}, "alternatives": []}');
INSERT INTO public.sayso_audit VALUES (5, '2026-12-31 19:38:28.383982+00', 'waiting', 'waiting', NULL, NULL, '{}', NULL);
INSERT INTO public.sayso_audit VALUES (6, '2026-12-31 19:38:28.446874+00', 'submitted', 'half', NULL, NULL, '{"graph": "pay", "turn": 1}', NULL);
INSERT INTO public.sayso_audit VALUES (7, '2026-12-31 19:38:28.462067+00', 'running', 'half', NULL, NULL, '{"attempt": 1}', NULL);
INSERT INTO public.sayso_audit VALUES (8, '2026-12-31 19:38:28.477084+00', 'asked', 'half', 'gate_6dbe9df3d223af197805287d', NULL, '{"question": "Pay 450?", "action": "pay", "args": {"amount": 450}, "rule": "large", "channel": "C0APPROVALS"}', '{"args": {"amount": 450}, "rationale": "", "context": {}, "links": {}, "alternatives": []}');
INSERT INTO public.sayso_audit VALUES (9, '2026-12-31 19:38:28.477084+00', 'waiting', 'half', NULL, NULL, '{}', NULL);
INSERT INTO public.sayso_audit VALUES (10, '2026-12-31 19:38:28.519945+00', 'seconded', 'half', 'gate_6dbe9df3d223af197805287d', 'U0ALICE', '{"args": {"amount": 450}, "rule": "large", "note": null}', '{"args": {"amount": 450}}');
INSERT INTO public.sayso_audit VALUES (11, '2026-12-31 19:38:28.61197+00', 'submitted', 'failed', NULL, NULL, '{"graph": "pay", "turn": 1}', NULL);
INSERT INTO public.sayso_audit VALUES (12, '2026-12-31 19:38:28.627446+00', 'running', 'failed', NULL, NULL, '{"attempt": 1}', NULL);
INSERT INTO public.sayso_audit VALUES (13, '2026-12-31 19:38:28.64097+00', 'asked', 'failed', 'gate_96c215712960e7816d4f44fe', NULL, '{"question": "Pay 3?", "action": "pay", "args": {"amount": 3}, "rule": "", "channel": "C0APPROVALS"}', '{"args": {"amount": 3}, "rationale": "", "context": {}, "links": {}, "alternatives": []}');
INSERT INTO public.sayso_audit VALUES (14, '2026-12-31 19:38:28.64097+00', 'waiting', 'failed', NULL, NULL, '{}', NULL);
INSERT INTO public.sayso_audit VALUES (15, '2026-12-31 19:38:28.683535+00', 'approved', 'failed', 'gate_96c215712960e7816d4f44fe', 'U0ALICE', '{"action": "pay", "args": {"amount": 3}, "rule": "", "note": null, "approvers": ["U0ALICE"]}', '{"args": {"amount": 3}}');
INSERT INTO public.sayso_audit VALUES (16, '2026-12-31 19:38:28.700554+00', 'running', 'failed', NULL, NULL, '{"attempt": 2}', NULL);
INSERT INTO public.sayso_audit VALUES (17, '2026-12-31 19:38:28.724315+00', 'failed', 'failed', NULL, NULL, '{}', '{"error": "RuntimeError: The bank is closed"}');
INSERT INTO public.sayso_audit VALUES (18, '2026-12-31 19:38:28.765829+00', 'submitted', 'declined', NULL, NULL, '{"graph": "pay", "turn": 1}', NULL);
INSERT INTO public.sayso_audit VALUES (19, '2026-12-31 19:38:28.782361+00', 'running', 'declined', NULL, NULL, '{"attempt": 1}', NULL);
INSERT INTO public.sayso_audit VALUES (20, '2026-12-31 19:38:28.79955+00', 'asked', 'declined', 'gate_6d82ede2ad2aca161170fa5c', NULL, '{"question": "Pay 4?", "action": "pay", "args": {"amount": 4}, "rule": "", "channel": "C0APPROVALS"}', '{"args": {"amount": 4}, "rationale": "", "context": {}, "links": {}, "alternatives": []}');
INSERT INTO public.sayso_audit VALUES (21, '2026-12-31 19:38:28.79955+00', 'waiting', 'declined', NULL, NULL, '{}', NULL);
INSERT INTO public.sayso_audit VALUES (22, '2026-12-31 19:38:28.874869+00', 'rejected', 'declined', 'gate_6d82ede2ad2aca161170fa5c', 'U0ALICE', '{"action": "pay", "args": {"amount": 4}, "rule": "", "note": null, "approvers": []}', '{"args": {"amount": 4}}');
INSERT INTO public.sayso_audit VALUES (23, '2026-12-31 19:38:28.904418+00', 'running', 'declined', NULL, NULL, '{"attempt": 2}', NULL);
INSERT INTO public.sayso_audit VALUES (24, '2026-12-31 19:38:28.92443+00', 'asked', 'declined', 'gate_7112fb2c8d86318101dbb630', NULL, '{"question": "Tell the customer?", "action": null, "args": {}, "rule": "", "channel": "C0APPROVALS"}', '{"args": {}, "rationale": "", "context": {}, "links": {}, "alternatives": []}');
INSERT INTO public.sayso_audit VALUES (25, '2026-12-31 19:38:28.92443+00', 'waiting', 'declined', NULL, NULL, '{}', NULL);
INSERT INTO public.sayso_audit VALUES (26, '2026-12-31 19:38:28.97893+00', 'submitted', 'ticket', NULL, NULL, '{"graph": "triage", "turn": 1}', NULL);
INSERT INTO public.sayso_audit VALUES (27, '2026-12-31 19:38:29.002452+00', 'running', 'ticket', NULL, NULL, '{"attempt": 1}', NULL);
INSERT INTO public.sayso_audit VALUES (28, '2026-12-31 19:38:29.042579+00', 'asked', 'ticket', 'gate_fe788053d2a2cedb4c24ce89', NULL, '{"question": "Refund $120.00 on order 5000?", "action": "issue_refund", "args": {"amount": "120.00", "currency": "USD", "payment": "sample_5000"}, "rule": "", "channel": "C0APPROVALS"}', '{"args": {"amount": "120.00", "currency": "USD", "payment": "sample_5000"}, "rationale": "Refunds of $50.00 or more need a person. The ticket has no email address to show that the payment is theirs.", "context": {"Customer wrote": "Please refund order 5000", "Payment": "$120.00 for order 5000, paid 26 Dec 2026 by customer5000@example.com", "Earlier refunds": "none", "Still refundable": "$120.00", "Ledger": "Sample ledger: no money moves."}, "links": {}, "alternatives": ["Edit the amount", "Reject, and offer a replacement"]}');
INSERT INTO public.sayso_audit VALUES (29, '2026-12-31 19:38:29.042579+00', 'waiting', 'ticket', NULL, NULL, '{}', NULL);
INSERT INTO public.sayso_audit VALUES (30, '2026-12-31 19:38:29.092275+00', 'submitted', 'external', NULL, NULL, '{"graph": "api", "turn": 1}', NULL);
INSERT INTO public.sayso_audit VALUES (31, '2026-12-31 19:38:29.092275+00', 'asked', 'external', 'gate_26643061a9687fe755e174f7', NULL, '{"question": "Deploy?", "action": null, "args": {}, "rule": "", "channel": "C0APPROVALS"}', '{"args": {}, "rationale": "", "context": {}, "links": {}, "alternatives": []}');
INSERT INTO public.sayso_audit VALUES (32, '2026-12-31 19:38:29.092275+00', 'waiting', 'external', NULL, NULL, '{}', NULL);
INSERT INTO public.sayso_audit VALUES (33, '2026-12-31 19:38:29.126909+00', 'submitted', 'tipped', NULL, NULL, '{"graph": "api", "turn": 1}', NULL);
INSERT INTO public.sayso_audit VALUES (34, '2026-12-31 19:38:29.126909+00', 'asked', 'tipped', 'gate_651e535758cb391074cd85cc', NULL, '{"question": "Run tip?", "action": "tip", "args": {"amount": 6}, "rule": "tips", "channel": "C0APPROVALS"}', '{"args": {"amount": 6}, "rationale": "", "context": {}, "links": {}, "alternatives": []}');
INSERT INTO public.sayso_audit VALUES (35, '2026-12-31 19:38:29.126909+00', 'approved', 'tipped', 'gate_651e535758cb391074cd85cc', NULL, '{"action": "tip", "args": {"amount": 6}, "approvers": [], "note": null, "rule": "tips", "by_rule": true, "rules_version": "d8cc2616f573716bddc2f4e55794017c"}', '{"args": {"amount": 6}}');
INSERT INTO public.sayso_audit VALUES (36, '2026-12-31 19:38:29.126909+00', 'waiting', 'tipped', NULL, NULL, '{}', NULL);
INSERT INTO public.sayso_audit VALUES (37, '2026-12-31 19:38:29.126909+00', 'running', 'tipped', NULL, NULL, '{}', NULL);
INSERT INTO public.sayso_audit VALUES (38, '2026-12-31 19:38:29.147686+00', 'submitted', 'checked', NULL, NULL, '{"graph": "api", "turn": 1}', NULL);
INSERT INTO public.sayso_audit VALUES (39, '2026-12-31 19:38:29.147686+00', 'asked', 'checked', 'gate_a43ce40c31b59cf84a3f14c4', NULL, '{"question": "Run check?", "action": "check", "args": {"amount": 1}, "rule": "checked", "channel": "C0APPROVALS"}', '{"args": {"amount": 1}, "rationale": "", "context": {}, "links": {}, "alternatives": []}');
INSERT INTO public.sayso_audit VALUES (40, '2026-12-31 19:38:29.147686+00', 'referred', 'checked', 'gate_a43ce40c31b59cf84a3f14c4', NULL, '{"rule": "checked", "note": "The rule \"checked\" would have approved this. A no or an edit pauses it."}', NULL);
INSERT INTO public.sayso_audit VALUES (41, '2026-12-31 19:38:29.147686+00', 'waiting', 'checked', NULL, NULL, '{}', NULL);
INSERT INTO public.sayso_audit VALUES (42, '2026-12-31 19:38:29.209291+00', 'rejected', 'checked', 'gate_a43ce40c31b59cf84a3f14c4', 'U0ALICE', '{"action": "check", "args": {"amount": 1}, "rule": "checked", "note": null, "approvers": []}', '{"args": {"amount": 1}}');
INSERT INTO public.sayso_audit VALUES (43, '2026-12-31 19:38:29.209291+00', 'rule_paused', 'checked', 'gate_a43ce40c31b59cf84a3f14c4', 'U0ALICE', '{"rule": "checked"}', NULL);
INSERT INTO public.sayso_audit VALUES (44, '2026-12-31 19:38:29.209291+00', 'cancelled', 'checked', NULL, 'U0ALICE', '{}', NULL);
INSERT INTO public.sayso_audit VALUES (45, '2026-12-31 19:38:30.060607+00', 'submitted', 'queued', NULL, NULL, '{"graph": "triage", "turn": 1}', NULL);
INSERT INTO public.sayso_gates VALUES (1, 'gate_19ca69bd2375cce48a399946', 'waiting', 1, 'pay', '3988f2288db6cdb01888de771527cab5', NULL, 'pending', 'asked', NULL, NULL, NULL, 0, NULL, NULL, NULL, NULL, 'd8cc2616f573716bddc2f4e55794017c', '', 'C0APPROVALS', false, false, NULL, '2026-12-31 19:38:28.383982+00', 'pay', NULL, '[]', '{}', '{"text": "Pay 1?", "action": "pay", "args": {"amount": 1}, "digest": "76440677350c451dea615feff5b37c07"}', false, false, false, '[]', '[]', '5aba9587f9adc4b8de76b0f95d759a2c', NULL, '[]', '{"the question": "1ff9351f36fadcdf916246f5371aa35c", "the action''s name": "b6a1291f55c1731680d28f2c1c792e4e", "the decisions": "0885293d6df13e18fcd42fa19f235fdc", "`amount`": "b62feac4e928c044f6519d4ea6828e9a"}', NULL, NULL, NULL, NULL, '', false, NULL, NULL, '', '', NULL);
INSERT INTO public.sayso_gates VALUES (2, 'gate_6dbe9df3d223af197805287d', 'half', 1, 'pay', '4a4601911e293a77bf7e3c52efb0d659', NULL, 'pending', 'asked', NULL, NULL, NULL, 0, NULL, NULL, NULL, NULL, 'd8cc2616f573716bddc2f4e55794017c', 'large', 'C0APPROVALS', false, false, NULL, '2026-12-31 19:38:28.477084+00', 'pay', NULL, '["U0ALICE"]', '{}', '{"text": "Pay 450?", "action": "pay", "args": {"amount": 450}, "digest": "04984851ddcd3eea1b3f6647578b8831"}', false, false, false, '[]', '[]', 'a2722aee4653a5d7c629a5197319e8ca', NULL, '[{"user": "U0ALICE", "revision": 0, "terms": "a2722aee4653a5d7c629a5197319e8ca", "groups": ["C0APPROVALS"], "source": "click", "allowed_at": null}]', '{"the question": "b48414e127944aa12a4d86f635f25933", "the action''s name": "b6a1291f55c1731680d28f2c1c792e4e", "the decisions": "0885293d6df13e18fcd42fa19f235fdc", "`amount`": "908f2518447d4fc44509e932c9a1f180"}', NULL, NULL, NULL, NULL, '', false, NULL, NULL, '', '', NULL);
INSERT INTO public.sayso_gates VALUES (6, 'gate_fe788053d2a2cedb4c24ce89', 'ticket', 1, 'triage', '053c062078445d6655003e60081b7007', NULL, 'pending', 'asked', NULL, NULL, NULL, 0, NULL, NULL, NULL, NULL, 'd8cc2616f573716bddc2f4e55794017c', '', 'C0APPROVALS', false, false, NULL, '2026-12-31 19:38:29.042579+00', 'issue_refund', NULL, '[]', '{}', '{"text": "Refund $120.00 on order 5000?", "rationale": "Refunds of $50.00 or more need a person. The ticket has no email address to show that the payment is theirs.", "context": {"Customer wrote": "Please refund order 5000", "Payment": "$120.00 for order 5000, paid 26 Dec 2026 by customer5000@example.com", "Earlier refunds": "none", "Still refundable": "$120.00", "Ledger": "Sample ledger: no money moves."}, "alternatives": ["Edit the amount", "Reject, and offer a replacement"], "action": "issue_refund", "args": {"amount": "120.00", "currency": "USD", "payment": "sample_5000"}, "schema": {"type": "object", "required": ["amount"], "properties": {"amount": {"type": "number", "exclusiveMinimum": 0, "maximum": 120.0, "multipleOf": 0.01}, "currency": {"type": "string", "readOnly": true}, "payment": {"type": "string", "readOnly": true}}}, "decisions": ["approve", "edit", "reject"], "digest": "1e5553c53a7a44a9625a9bb130441411"}', false, false, false, '[]', '[]', '5aba9587f9adc4b8de76b0f95d759a2c', NULL, '[]', '{"the question": "44a84404b0ed87ea284d2b979192f27a", "the action''s name": "03ea8f8089c97dabc658c81bff27aa44", "the decisions": "0f7a110ad9e9e6f1fb572a593b2dbc17", "`amount`": "94585323dc9f497ecfb1aa629525182c", "`currency`": "e77f4eda029634a281089fb2e2c10df0", "`payment`": "b4886b5d6c11f4b600e90da7a95f4695"}', NULL, NULL, NULL, NULL, '', false, NULL, NULL, '', '', NULL);
INSERT INTO public.sayso_gates VALUES (3, 'gate_96c215712960e7816d4f44fe', 'failed', 1, 'pay', '17e75effd11a33caa152523ea3cf32c6', NULL, 'approved', 'closed', NULL, NULL, NULL, 0, 'approve', 'U0ALICE', '2026-12-31 19:38:28.683535+00', NULL, 'd8cc2616f573716bddc2f4e55794017c', '', 'C0APPROVALS', false, false, NULL, '2026-12-31 19:38:28.64097+00', 'pay', 0.042565, '["U0ALICE"]', '{}', '{"text": "Pay 3?", "action": "pay", "args": {"amount": 3}, "digest": "83d4d64dc5933743a07d6b3b9699bf9c"}', false, false, false, '[]', '[]', '5aba9587f9adc4b8de76b0f95d759a2c', NULL, '[{"user": "U0ALICE", "revision": 0, "terms": "5aba9587f9adc4b8de76b0f95d759a2c", "groups": ["C0APPROVALS"], "source": "click", "allowed_at": null}]', '{"the question": "dc6c2a63a91570ab55bf761d088d349d", "the action''s name": "b6a1291f55c1731680d28f2c1c792e4e", "the decisions": "0885293d6df13e18fcd42fa19f235fdc", "`amount`": "54ed441aa373e7080ae0a39b48b53679"}', NULL, NULL, NULL, NULL, '', false, NULL, NULL, '', '', NULL);
INSERT INTO public.sayso_gates VALUES (7, 'gate_26643061a9687fe755e174f7', 'external', 1, 'api', 'approval', NULL, 'pending', 'asked', NULL, NULL, NULL, 0, NULL, NULL, NULL, NULL, 'd8cc2616f573716bddc2f4e55794017c', '', 'C0APPROVALS', false, false, NULL, '2026-12-31 19:38:29.092275+00', NULL, NULL, '[]', '{}', '{"text": "Deploy?", "hears_note": false, "digest": "89cede14b437845e1483c63048f8d810"}', false, false, false, '[]', '[]', '5aba9587f9adc4b8de76b0f95d759a2c', NULL, '[]', '{"the question": "efa06dee8a8aefc7e4c1fbdd23bf07e1", "the action''s name": "1d8fc6ceb1f94c6326d6d5483d258fcb", "the decisions": "0885293d6df13e18fcd42fa19f235fdc"}', NULL, NULL, NULL, NULL, '', false, NULL, NULL, '', '', NULL);
INSERT INTO public.sayso_gates VALUES (4, 'gate_6d82ede2ad2aca161170fa5c', 'declined', 1, 'pay', '85a2776cc198d5a4537503c802a09f91', NULL, 'rejected', 'closed', NULL, NULL, NULL, 0, 'reject', 'U0ALICE', '2026-12-31 19:38:28.874869+00', NULL, 'd8cc2616f573716bddc2f4e55794017c', '', 'C0APPROVALS', false, false, NULL, '2026-12-31 19:38:28.79955+00', 'pay', 0.075319, '[]', '{}', '{"text": "Pay 4?", "action": "pay", "args": {"amount": 4}, "digest": "c7fde953288f0be0a5a9af8d6eae9e58"}', false, false, false, '[]', '[]', '5aba9587f9adc4b8de76b0f95d759a2c', NULL, '[]', '{"the question": "5f3518a210e19e17f94487a6216e3404", "the action''s name": "b6a1291f55c1731680d28f2c1c792e4e", "the decisions": "0885293d6df13e18fcd42fa19f235fdc", "`amount`": "ee70c69574a5f801ed6c8ed2a7be96b6"}', NULL, NULL, NULL, NULL, '', false, NULL, NULL, '', '', NULL);
INSERT INTO public.sayso_gates VALUES (5, 'gate_7112fb2c8d86318101dbb630', 'declined', 1, 'pay', '14e45395bb93b91c7820b5401bd2eb32', NULL, 'pending', 'asked', NULL, NULL, NULL, 0, NULL, NULL, NULL, NULL, 'd8cc2616f573716bddc2f4e55794017c', '', 'C0APPROVALS', false, false, NULL, '2026-12-31 19:38:28.92443+00', NULL, NULL, '[]', '{}', '{"text": "Tell the customer?", "decisions": ["approve"], "digest": "57c1df084e98aa994180df346e4c4bfb"}', false, false, false, '[]', '[]', '5aba9587f9adc4b8de76b0f95d759a2c', NULL, '[]', '{"the question": "db5e1241b8bdcdb0f799096f9d75fbe4", "the action''s name": "1d8fc6ceb1f94c6326d6d5483d258fcb", "the decisions": "0885293d6df13e18fcd42fa19f235fdc"}', NULL, NULL, NULL, NULL, '', false, NULL, NULL, '', '', NULL);
INSERT INTO public.sayso_gates VALUES (8, 'gate_651e535758cb391074cd85cc', 'tipped', 1, 'api', 'approval', NULL, 'approved', 'closed', NULL, NULL, NULL, 0, 'approve', NULL, '2026-12-31 19:38:29.126909+00', NULL, 'd8cc2616f573716bddc2f4e55794017c', 'tips', 'C0APPROVALS', false, false, NULL, '2026-12-31 19:38:29.126909+00', 'tip', 0, '[]', '{}', '{"text": "Run tip?", "action": "tip", "args": {"amount": 6}, "digest": "03fd3358f852e822932a6394c6483e2f"}', false, false, false, '[]', '[]', '5aba9587f9adc4b8de76b0f95d759a2c', NULL, '[]', '{"the question": "055539df4a0b804c58caf46c0cd2941a", "the action''s name": "b4d71d15137314073878b8de79ee5850", "the decisions": "0885293d6df13e18fcd42fa19f235fdc", "`amount`": "22299f71c60ce754c4b44cf0643fb11b"}', NULL, 'apijob', NULL, NULL, '', false, 'tips', NULL, '', '', NULL);
INSERT INTO public.sayso_gates VALUES (9, 'gate_a43ce40c31b59cf84a3f14c4', 'checked', 1, 'api', 'approval', NULL, 'rejected', 'closed', NULL, NULL, NULL, 0, 'reject', 'U0ALICE', '2026-12-31 19:38:29.209291+00', NULL, 'd8cc2616f573716bddc2f4e55794017c', 'checked', 'C0APPROVALS', false, false, NULL, '2026-12-31 19:38:29.147686+00', 'check', 0.061605, '[]', '{}', '{"text": "Run check?", "action": "check", "args": {"amount": 1}, "digest": "2afe0a713f424258fc235768dd934aa0"}', false, false, false, '[]', '[]', '5aba9587f9adc4b8de76b0f95d759a2c', NULL, '[]', '{"the question": "055539df4a0b804c58caf46c0cd2941a", "the action''s name": "24b6ad85e70bbbdf9b45502ab0110fcf", "the decisions": "0885293d6df13e18fcd42fa19f235fdc", "`amount`": "b62feac4e928c044f6519d4ea6828e9a"}', NULL, 'apijob', 'cancelled', NULL, '', false, NULL, 'ed09cc13e3f70df187d5b9a6bc97dcd6', '', 'The rule "checked" would have approved this. A no or an edit pauses it.', NULL);
INSERT INTO public.sayso_inputs VALUES ('waiting', '{"amount": 1}', NULL, NULL, NULL);
INSERT INTO public.sayso_inputs VALUES ('half', '{"amount": 450}', NULL, NULL, NULL);
INSERT INTO public.sayso_inputs VALUES ('failed', '{"amount": 3}', NULL, NULL, NULL);
INSERT INTO public.sayso_inputs VALUES ('declined', '{"amount": 4}', NULL, NULL, NULL);
INSERT INTO public.sayso_inputs VALUES ('ticket', '{"ticket_id": "ticket", "body": "Please refund order 5000"}', NULL, NULL, NULL);
INSERT INTO public.sayso_inputs VALUES ('external', '{"interrupt": "Deploy?", "response_schema": {"type": "boolean"}}', NULL, NULL, NULL);
INSERT INTO public.sayso_inputs VALUES ('tipped', '{"action": {"name": "tip", "args": {"amount": 6}}}', NULL, NULL, NULL);
INSERT INTO public.sayso_inputs VALUES ('checked', '{"action": {"name": "check", "args": {"amount": 1}}}', NULL, NULL, NULL);
INSERT INTO public.sayso_inputs VALUES ('queued', '{"ticket_id": "queued", "body": "Please refund order 5001"}', NULL, NULL, NULL);
INSERT INTO public.sayso_install VALUES ('job_schema', 'dbos');
INSERT INTO public.sayso_install VALUES ('slack_team', 'T0SANDBOX');
INSERT INTO public.sayso_install VALUES ('slack_token', 'a7405465eda975ce1914b6bc0b300ee3');
INSERT INTO public.sayso_install VALUES ('rules', 'e62fbdc04962723f85d716e0f58e16db');
INSERT INTO public.sayso_ledger_entries VALUES ('a74eb87b99b28b35', 1, '2026-12-31 19:38:29.126909+00', '{"amount": "6"}');
INSERT INTO public.sayso_ledgers VALUES ('a74eb87b99b28b35', 'tips', 'c01d3bb8bbbc1312b283864668ce51ec', '8bc16b72bf2df56d61b9531409e00b4f', false, NULL);
INSERT INTO public.sayso_ledgers VALUES ('2183ac6c499cf6fb', 'checked', '8db0c1e9e5e9a33a4b01844b172e8819', 'cad1d4feb99dd952000457e2f37de26c', true, 'rule_paused:gate_a43ce40c31b59cf84a3f14c4:0');
INSERT INTO public.sayso_messages VALUES ('card:gate_19ca69bd2375cce48a399946:C0APPROVALS', 'card', 'C0APPROVALS', 'waiting', 'gate_19ca69bd2375cce48a399946', NULL, '{}', 'sent', 1798745908.431019, '1798745908.434191', 'http://127.0.0.1:36085/archives/C0APPROVALS/p1798745908434191', NULL, 'slack', '36d2942de30f924fee0d215ca24fff23da83c302411adefb9e9d4f13f262feb3', NULL, 1798745908.431019);
INSERT INTO public.sayso_messages VALUES ('card:gate_6dbe9df3d223af197805287d:C0APPROVALS', 'card', 'C0APPROVALS', 'half', 'gate_6dbe9df3d223af197805287d', NULL, '{}', 'sent', 1798745908.5071084, '1798745908.509167', 'http://127.0.0.1:36085/archives/C0APPROVALS/p1798745908509167', NULL, 'slack', 'aa10f0c843cfba989ffe9244360e6c02f1251d334107f411323586284209ac5f', NULL, 1798745908.6013343);
INSERT INTO public.sayso_messages VALUES ('failure:failed:1', 'failure', 'C0APPROVALS', 'failed', 'gate_96c215712960e7816d4f44fe', 'card:gate_96c215712960e7816d4f44fe:C0APPROVALS', '{"error": "RuntimeError: The bank is closed", "number": 1, "by": null, "ended": false}', 'sent', 1798745908.758007, '1798745908.759953', 'http://127.0.0.1:36085/archives/C0APPROVALS/p1798745908759953?thread_ts=1798745908.668896&cid=C0APPROVALS', NULL, 'slack', 'bb3a5d447a3b653b4c7165a88d9bff9c653bf8cda41f921cad62276a4bfbdc7f', NULL, 1798745908.758007);
INSERT INTO public.sayso_messages VALUES ('card:gate_a43ce40c31b59cf84a3f14c4:C0APPROVALS', 'card', 'C0APPROVALS', 'checked', 'gate_a43ce40c31b59cf84a3f14c4', NULL, '{}', 'sent', 1798745909.180171, '1798745909.182321', 'http://127.0.0.1:36085/archives/C0APPROVALS/p1798745909182321', NULL, 'slack', '6a7fd2d5a982dcaca34833c1dd1a34783b78041c84ea27511dc73dce300e33a3', NULL, 1798745909.180171);
INSERT INTO public.sayso_messages VALUES ('card:gate_96c215712960e7816d4f44fe:C0APPROVALS', 'card', 'C0APPROVALS', 'failed', 'gate_96c215712960e7816d4f44fe', NULL, '{}', 'sent', 1798745908.6666818, '1798745908.668896', 'http://127.0.0.1:36085/archives/C0APPROVALS/p1798745908668896', NULL, 'slack', '39f7c8d479a9ac8986d08c84d43b026ec702f53f546bbe84f100663cc34db6a6', NULL, 1798745908.8212633);
INSERT INTO public.sayso_messages VALUES ('card:gate_6d82ede2ad2aca161170fa5c:C0APPROVALS', 'card', 'C0APPROVALS', 'declined', 'gate_6d82ede2ad2aca161170fa5c', NULL, '{}', 'sent', 1798745908.8387117, '1798745908.840772', 'http://127.0.0.1:36085/archives/C0APPROVALS/p1798745908840772', NULL, 'slack', 'e5f91f9bef02c0cf6e534b28e44d6e5085ad351240b5572e54f0133b3cb012e9', NULL, 1798745908.9403646);
INSERT INTO public.sayso_messages VALUES ('card:gate_7112fb2c8d86318101dbb630:C0APPROVALS', 'card', 'C0APPROVALS', 'declined', 'gate_7112fb2c8d86318101dbb630', NULL, '{}', 'sent', 1798745908.9643636, '1798745908.968103', 'http://127.0.0.1:36085/archives/C0APPROVALS/p1798745908968103', NULL, 'slack', '9a4f91e12a4d9a0b2c824027219ca56c978a4da433cd08f7946b03ccd86ee4ce', NULL, 1798745908.9643636);
INSERT INTO public.sayso_messages VALUES ('card:gate_fe788053d2a2cedb4c24ce89:C0APPROVALS', 'card', 'C0APPROVALS', 'ticket', 'gate_fe788053d2a2cedb4c24ce89', NULL, '{}', 'sent', 1798745909.0723093, '1798745909.074709', 'http://127.0.0.1:36085/archives/C0APPROVALS/p1798745909074709', NULL, 'slack', 'c90127c05a39640e6edb39341016f2c0803d5a6f4acf167446f74e3e678a2f23', NULL, 1798745909.0723093);
INSERT INTO public.sayso_messages VALUES ('card:gate_26643061a9687fe755e174f7:C0APPROVALS', 'card', 'C0APPROVALS', 'external', 'gate_26643061a9687fe755e174f7', NULL, '{}', 'sent', 1798745909.1198547, '1798745909.121835', 'http://127.0.0.1:36085/archives/C0APPROVALS/p1798745909121835', NULL, 'slack', 'c49d58e169027f6a00deb090d6f90647e95b6c81c918578edfb6b09b04219983', NULL, 1798745909.1198547);
INSERT INTO public.sayso_messages VALUES ('outcome:gate_a43ce40c31b59cf84a3f14c4:1:cancelled:0:True', 'outcome', 'C0APPROVALS', 'checked', 'gate_a43ce40c31b59cf84a3f14c4', 'card:gate_a43ce40c31b59cf84a3f14c4:C0APPROVALS', '{"status": "cancelled", "text": null, "error": null, "action": "done", "by": "U0ALICE", "cause": "declined", "at_work": false}', 'owed', NULL, NULL, NULL, NULL, 'slack', NULL, NULL, NULL);
INSERT INTO public.sayso_messages VALUES ('rule_paused:gate_a43ce40c31b59cf84a3f14c4:0', 'rule_paused', 'C0APPROVALS', NULL, 'gate_a43ce40c31b59cf84a3f14c4', NULL, '{"rule": "checked", "by": "U0ALICE", "was_edited": false, "resumed": false, "resumed_by": null}', 'sent', 1798745909.2544239, '1798745909.256623', 'http://127.0.0.1:36085/archives/C0APPROVALS/p1798745909256623', NULL, 'slack', '539baf5bc7adaaec9369806bb12619adbd26f5b5874a0e35582ca1cd1a1ba5d0', NULL, 1798745909.2544239);
INSERT INTO public.sayso_requests VALUES ('digest:2026-12-31T09:00:00', '');
INSERT INTO public.sayso_requests VALUES ('dcf0d708540c45643763f2b81dbc9adb', 'waiting');
INSERT INTO public.sayso_requests VALUES ('fd663f5cb96967d414b79b69047e7c0c', 'half');
INSERT INTO public.sayso_requests VALUES ('d878e2690db626f18ca2724368e6bc1b', 'failed');
INSERT INTO public.sayso_requests VALUES ('75ceff33a83f890b679bdf7d3cd8ce8f', 'declined');
INSERT INTO public.sayso_requests VALUES ('7ddb13a99b887aa1244545403026ed34', 'ticket');
INSERT INTO public.sayso_requests VALUES ('f653c7fb104e701647f052bffeae05e6', 'external');
INSERT INTO public.sayso_requests VALUES ('dccb2eccaff2f6001781d11bd8462f71', '');
INSERT INTO public.sayso_requests VALUES ('464c2697c64b3f6173268428d6ef896e', 'tipped');
INSERT INTO public.sayso_requests VALUES ('242fce1b57bf8d3a2c35bef147b1d463', 'checked');
INSERT INTO public.sayso_requests VALUES ('642ab285016a9a0aa9000e953be06ff6', 'queued');
INSERT INTO public.sayso_runs VALUES ('waiting', 'pay', 'waiting', NULL, NULL, NULL, 1, 1, 1, 0, true, '1f20551c-099f-69e6-8000-5f05bf42a020', NULL, '', '', false, '2026-12-31 19:38:28.313636+00', '2026-12-31 19:38:28.383982+00', 'hosted', NULL, 0, 0, NULL, false, NULL, NULL, NULL, '2026-12-31 19:38:28.353744+00', 0);
INSERT INTO public.sayso_runs VALUES ('half', 'pay', 'waiting', NULL, NULL, NULL, 1, 1, 1, 0, true, '1f20551c-0a8e-6bc7-8000-e8a1d65470e8', NULL, '', '', false, '2026-12-31 19:38:28.446874+00', '2026-12-31 19:38:28.477084+00', 'hosted', NULL, 0, 0, NULL, false, NULL, NULL, NULL, '2026-12-31 19:38:28.462067+00', 0);
INSERT INTO public.sayso_runs VALUES ('failed', 'pay', 'failed', NULL, NULL, 'RuntimeError: The bank is closed', 1, 1, 2, 1, true, '1f20551c-0c23-653b-8000-6d23037bcc56', NULL, 'C0APPROVALS', '', false, '2026-12-31 19:38:28.61197+00', '2026-12-31 19:38:28.724315+00', 'hosted', NULL, 0, 0, NULL, false, NULL, NULL, NULL, '2026-12-31 19:38:28.700554+00', 0);
INSERT INTO public.sayso_runs VALUES ('declined', 'pay', 'waiting', NULL, NULL, NULL, 1, 2, 2, 0, true, '1f20551c-0ed7-635a-8001-14343634086f', NULL, '', '', false, '2026-12-31 19:38:28.765829+00', '2026-12-31 19:38:28.92443+00', 'hosted', NULL, 0, 0, NULL, false, NULL, NULL, NULL, '2026-12-31 19:38:28.904418+00', 0);
INSERT INTO public.sayso_runs VALUES ('ticket', 'triage', 'waiting', NULL, NULL, NULL, 1, 1, 1, 0, true, '1f20551c-0fed-6fb9-8003-5eca3995d44c', NULL, '', '', false, '2026-12-31 19:38:28.97893+00', '2026-12-31 19:38:29.042579+00', 'hosted', NULL, 0, 0, NULL, false, NULL, NULL, NULL, '2026-12-31 19:38:29.002452+00', 0);
INSERT INTO public.sayso_runs VALUES ('external', 'api', 'waiting', NULL, NULL, NULL, 1, 1, 1, 0, true, NULL, NULL, '', '', false, '2026-12-31 19:38:29.092275+00', '2026-12-31 19:38:29.092275+00', 'external', NULL, 0, 0, NULL, false, NULL, NULL, NULL, '2026-12-31 19:38:29.092275+00', 0);
INSERT INTO public.sayso_runs VALUES ('tipped', 'api', 'running', NULL, NULL, NULL, 1, 1, 2, 0, true, NULL, NULL, 'C0APPROVALS', 'tips', false, '2026-12-31 19:38:29.126909+00', '2026-12-31 19:38:29.126909+00', 'external', NULL, 0, 0, NULL, false, 'apijob', NULL, NULL, '2026-12-31 19:38:29.126909+00', 1);
INSERT INTO public.sayso_runs VALUES ('checked', 'api', 'cancelled', NULL, NULL, NULL, 1, 1, 1, 0, true, NULL, NULL, '', '', false, '2026-12-31 19:38:29.147686+00', '2026-12-31 19:38:29.209291+00', 'external', NULL, 0, 0, NULL, false, 'apijob', NULL, NULL, '2026-12-31 19:38:29.147686+00', 0);
INSERT INTO public.sayso_runs VALUES ('queued', 'triage', 'queued', NULL, NULL, NULL, 1, 0, 0, 0, true, NULL, NULL, '', '', false, '2026-12-31 19:38:30.060607+00', '2026-12-31 19:38:30.060607+00', 'hosted', NULL, 0, 0, NULL, false, NULL, NULL, NULL, NULL, 0);
INSERT INTO public.sayso_tallies VALUES ('C0APPROVALS', 'large', false, 1);
INSERT INTO public.sayso_tallies VALUES ('C0APPROVALS', '', false, 4);
INSERT INTO public.sayso_tallies VALUES ('C0APPROVALS', 'checked', false, 0);
INSERT INTO public.sayso_version VALUES ('0003');
SELECT pg_catalog.setval('public.sayso_audit_number_seq', 45, true);
SELECT pg_catalog.setval('public.sayso_gates_number_seq', 9, true);
ALTER TABLE ONLY dbos.application_versions
    ADD CONSTRAINT application_versions_pkey PRIMARY KEY (version_id);
ALTER TABLE ONLY dbos.application_versions
    ADD CONSTRAINT application_versions_version_name_key UNIQUE (version_name);
ALTER TABLE ONLY dbos.dbos_migrations
    ADD CONSTRAINT dbos_migrations_pkey PRIMARY KEY (version);
ALTER TABLE ONLY dbos.durable_object_state
    ADD CONSTRAINT durable_object_state_pkey PRIMARY KEY (application_name, object_name, object_id, key);
ALTER TABLE ONLY dbos.event_dispatch_kv
    ADD CONSTRAINT event_dispatch_kv_pkey PRIMARY KEY (service_name, workflow_fn_name, key);
ALTER TABLE ONLY dbos.external_objects
    ADD CONSTRAINT external_objects_pkey PRIMARY KEY (store_id, object_key);
ALTER TABLE ONLY dbos.notifications
    ADD CONSTRAINT notifications_pkey PRIMARY KEY (message_uuid);
ALTER TABLE ONLY dbos.operation_outputs
    ADD CONSTRAINT operation_outputs_pkey PRIMARY KEY (workflow_uuid, function_id);
ALTER TABLE ONLY dbos.queues
    ADD CONSTRAINT queues_name_key UNIQUE (name);
ALTER TABLE ONLY dbos.queues
    ADD CONSTRAINT queues_pkey PRIMARY KEY (queue_id);
ALTER TABLE ONLY dbos.streams
    ADD CONSTRAINT streams_pkey PRIMARY KEY (workflow_uuid, key, "offset");
ALTER TABLE ONLY dbos.workflow_events_history
    ADD CONSTRAINT workflow_events_history_pkey PRIMARY KEY (workflow_uuid, function_id, key);
ALTER TABLE ONLY dbos.workflow_events
    ADD CONSTRAINT workflow_events_pkey PRIMARY KEY (workflow_uuid, key);
ALTER TABLE ONLY dbos.workflow_input
    ADD CONSTRAINT workflow_input_pkey PRIMARY KEY (workflow_uuid);
ALTER TABLE ONLY dbos.workflow_output
    ADD CONSTRAINT workflow_output_pkey PRIMARY KEY (workflow_uuid);
ALTER TABLE ONLY dbos.workflow_schedules
    ADD CONSTRAINT workflow_schedules_pkey PRIMARY KEY (schedule_id);
ALTER TABLE ONLY dbos.workflow_schedules
    ADD CONSTRAINT workflow_schedules_schedule_name_key UNIQUE (schedule_name);
ALTER TABLE ONLY dbos.workflow_status
    ADD CONSTRAINT workflow_status_pkey PRIMARY KEY (workflow_uuid);
ALTER TABLE ONLY public.checkpoint_blobs
    ADD CONSTRAINT checkpoint_blobs_pkey PRIMARY KEY (thread_id, checkpoint_ns, channel, version);
ALTER TABLE ONLY public.checkpoint_migrations
    ADD CONSTRAINT checkpoint_migrations_pkey PRIMARY KEY (v);
ALTER TABLE ONLY public.checkpoint_writes
    ADD CONSTRAINT checkpoint_writes_pkey PRIMARY KEY (thread_id, checkpoint_ns, checkpoint_id, task_id, idx);
ALTER TABLE ONLY public.checkpoints
    ADD CONSTRAINT checkpoints_pkey PRIMARY KEY (thread_id, checkpoint_ns, checkpoint_id);
ALTER TABLE ONLY public.sayso_audit
    ADD CONSTRAINT sayso_audit_pkey PRIMARY KEY (number);
ALTER TABLE ONLY public.sayso_gates
    ADD CONSTRAINT sayso_gates_id_key UNIQUE (id);
ALTER TABLE ONLY public.sayso_gates
    ADD CONSTRAINT sayso_gates_pkey PRIMARY KEY (number);
ALTER TABLE ONLY public.sayso_inputs
    ADD CONSTRAINT sayso_inputs_pkey PRIMARY KEY (thread_id);
ALTER TABLE ONLY public.sayso_install
    ADD CONSTRAINT sayso_install_pkey PRIMARY KEY (key);
ALTER TABLE ONLY public.sayso_ledger_entries
    ADD CONSTRAINT sayso_ledger_entries_pkey PRIMARY KEY (ledger_id, number);
ALTER TABLE ONLY public.sayso_ledgers
    ADD CONSTRAINT sayso_ledgers_matching_key UNIQUE (matching);
ALTER TABLE ONLY public.sayso_ledgers
    ADD CONSTRAINT sayso_ledgers_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.sayso_messages
    ADD CONSTRAINT sayso_messages_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.sayso_open_lists
    ADD CONSTRAINT sayso_open_lists_pkey PRIMARY KEY (user_id, surface);
ALTER TABLE ONLY public.sayso_replicas
    ADD CONSTRAINT sayso_replicas_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.sayso_requests
    ADD CONSTRAINT sayso_requests_pkey PRIMARY KEY (key);
ALTER TABLE ONLY public.sayso_runs
    ADD CONSTRAINT sayso_runs_pkey PRIMARY KEY (thread_id);
ALTER TABLE ONLY public.sayso_tallies
    ADD CONSTRAINT sayso_tallies_pkey PRIMARY KEY (channel, rule, escalated);
ALTER TABLE ONLY public.sayso_version
    ADD CONSTRAINT sayso_version_pkc PRIMARY KEY (version_num);
ALTER TABLE ONLY public.triage_claims
    ADD CONSTRAINT triage_claims_pkey PRIMARY KEY (payment_id, refunds_before);
ALTER TABLE ONLY public.triage_register
    ADD CONSTRAINT triage_register_pkey PRIMARY KEY (key);
ALTER TABLE ONLY public.triage_reservations
    ADD CONSTRAINT triage_reservations_pkey PRIMARY KEY (ticket_id, payment_id);
ALTER TABLE ONLY public.triage_sample_refunds
    ADD CONSTRAINT triage_sample_refunds_pkey PRIMARY KEY (key);
ALTER TABLE ONLY public.triage_tasks
    ADD CONSTRAINT triage_tasks_pkey PRIMARY KEY (id);
CREATE INDEX idx_application_versions_owner_timestamp ON dbos.application_versions USING btree (application_name, version_timestamp DESC);
CREATE INDEX idx_application_versions_timestamp ON dbos.application_versions USING btree (version_timestamp DESC);
CREATE INDEX idx_external_objects_store_created_at ON dbos.external_objects USING btree (store_id, created_at);
CREATE INDEX idx_operation_outputs_completed_at_function_name_v2 ON dbos.operation_outputs USING btree (completed_at_epoch_ms, function_name) INCLUDE (application_name);
CREATE INDEX idx_operation_outputs_retention ON dbos.operation_outputs USING btree (retention_timestamp);
CREATE INDEX idx_workflow_input_retention ON dbos.workflow_input USING btree (retention_timestamp);
CREATE INDEX idx_workflow_output_retention ON dbos.workflow_output USING btree (retention_timestamp);
CREATE INDEX idx_workflow_status_archive_pending ON dbos.workflow_status USING btree (application_name, completed_at, workflow_uuid) WHERE (archive_pending IS TRUE);
CREATE INDEX idx_workflow_status_attributes ON dbos.workflow_status USING gin (attributes) WHERE (attributes IS NOT NULL);
CREATE INDEX idx_workflow_status_completed_at ON dbos.workflow_status USING btree (completed_at) WHERE (completed_at IS NOT NULL);
CREATE INDEX idx_workflow_status_deadline_v2 ON dbos.workflow_status USING btree (workflow_deadline_epoch_ms) WHERE ((status = ANY (ARRAY['ENQUEUED'::text, 'PENDING'::text, 'DELAYED'::text, 'SUSPENDED'::text])) AND (workflow_deadline_epoch_ms IS NOT NULL));
CREATE INDEX idx_workflow_status_delayed ON dbos.workflow_status USING btree (delay_until_epoch_ms) WHERE (status = 'DELAYED'::text);
CREATE INDEX idx_workflow_status_failed ON dbos.workflow_status USING btree (status, created_at) WHERE (status = ANY (ARRAY['ERROR'::text, 'CANCELLED'::text, 'MAX_RECOVERY_ATTEMPTS_EXCEEDED'::text]));
CREATE INDEX idx_workflow_status_forked_from ON dbos.workflow_status USING btree (forked_from) WHERE (forked_from IS NOT NULL);
CREATE INDEX idx_workflow_status_in_flight_v2 ON dbos.workflow_status USING btree (queue_name, status, priority, created_at) INCLUDE (application_name) WHERE (status = ANY (ARRAY['ENQUEUED'::text, 'PENDING'::text]));
CREATE INDEX idx_workflow_status_object ON dbos.workflow_status USING btree (object_name, created_at) INCLUDE (application_name) WHERE (object_name IS NOT NULL);
CREATE INDEX idx_workflow_status_object_id ON dbos.workflow_status USING btree (object_id, created_at) INCLUDE (application_name) WHERE (object_id IS NOT NULL);
CREATE INDEX idx_workflow_status_parent_workflow_id ON dbos.workflow_status USING btree (parent_workflow_id) WHERE (parent_workflow_id IS NOT NULL);
CREATE INDEX idx_workflow_status_partition_dequeue_v3 ON dbos.workflow_status USING btree (queue_name, status, queue_partition_key, priority, created_at, workflow_uuid) INCLUDE (application_name) WHERE ((status = ANY (ARRAY['ENQUEUED'::text, 'PENDING'::text])) AND (queue_partition_key IS NOT NULL));
CREATE INDEX idx_workflow_status_pending ON dbos.workflow_status USING btree (created_at) WHERE (status = 'PENDING'::text);
CREATE INDEX idx_workflow_status_rate_limited ON dbos.workflow_status USING btree (queue_name, started_at_epoch_ms) WHERE (rate_limited = true);
CREATE INDEX idx_workflow_status_schedule_name ON dbos.workflow_status USING btree (schedule_name) WHERE (schedule_name IS NOT NULL);
CREATE INDEX idx_workflow_status_started_at ON dbos.workflow_status USING btree (started_at_epoch_ms) WHERE (started_at_epoch_ms IS NOT NULL);
CREATE INDEX idx_workflow_status_suspended ON dbos.workflow_status USING btree (delay_until_epoch_ms) WHERE (status = 'SUSPENDED'::text);
CREATE INDEX idx_workflow_topic ON dbos.notifications USING btree (destination_uuid, topic);
CREATE UNIQUE INDEX uq_application_versions_owner_version ON dbos.application_versions USING btree (application_name, version_name) WHERE (application_name IS NOT NULL);
CREATE UNIQUE INDEX uq_application_versions_unclaimed_version ON dbos.application_versions USING btree (version_name) WHERE (application_name IS NULL);
CREATE UNIQUE INDEX uq_workflow_status_dedup_id ON dbos.workflow_status USING btree (queue_name, deduplication_id) WHERE (deduplication_id IS NOT NULL);
CREATE INDEX workflow_status_created_at_index ON dbos.workflow_status USING btree (created_at);
CREATE INDEX checkpoint_blobs_thread_id_idx ON public.checkpoint_blobs USING btree (thread_id);
CREATE INDEX checkpoint_writes_thread_id_idx ON public.checkpoint_writes USING btree (thread_id);
CREATE INDEX checkpoints_thread_id_idx ON public.checkpoints USING btree (thread_id);
CREATE INDEX ix_triage_register_at ON public.triage_register USING btree (at);
CREATE INDEX ix_triage_reservations_at ON public.triage_reservations USING btree (at);
CREATE INDEX ix_triage_reservations_customer ON public.triage_reservations USING btree (customer);
CREATE INDEX ix_triage_sample_refunds_payment_id ON public.triage_sample_refunds USING btree (payment_id);
CREATE INDEX ix_triage_tasks_created_at ON public.triage_tasks USING btree (created_at);
CREATE INDEX ix_triage_tasks_due_at ON public.triage_tasks USING btree (due_at);
CREATE INDEX ix_triage_tasks_ticket_id ON public.triage_tasks USING btree (ticket_id);
CREATE INDEX sayso_audit_by_actor ON public.sayso_audit USING btree (actor, number);
CREATE INDEX sayso_audit_by_run ON public.sayso_audit USING btree (thread_id, number);
CREATE INDEX sayso_audit_by_time ON public.sayso_audit USING btree (at);
CREATE INDEX sayso_gates_by_audience ON public.sayso_gates USING btree (status, rule, escalated, number);
CREATE INDEX sayso_gates_by_decided_at ON public.sayso_gates USING btree (decided_at);
CREATE INDEX sayso_gates_by_due_at ON public.sayso_gates USING btree (due_at);
CREATE INDEX sayso_gates_by_group ON public.sayso_gates USING btree (run_group, status, number);
CREATE INDEX sayso_gates_by_policy ON public.sayso_gates USING btree (status, policy);
CREATE INDEX sayso_gates_by_requester ON public.sayso_gates USING btree (requested_by, status, number);
CREATE INDEX sayso_gates_by_run ON public.sayso_gates USING btree (thread_id, number);
CREATE INDEX sayso_gates_by_spot_check ON public.sayso_gates USING btree (spot_check, number);
CREATE INDEX sayso_gates_by_status ON public.sayso_gates USING btree (status, number);
CREATE INDEX sayso_ledger_entries_by_time ON public.sayso_ledger_entries USING btree (ledger_id, at, number);
CREATE INDEX sayso_messages_by_problem ON public.sayso_messages USING btree (problem);
CREATE INDEX sayso_messages_by_run ON public.sayso_messages USING btree (thread_id);
CREATE INDEX sayso_messages_by_state ON public.sayso_messages USING btree (state);
CREATE INDEX sayso_messages_by_tried_at ON public.sayso_messages USING btree (tried_at);
CREATE INDEX sayso_messages_by_ts ON public.sayso_messages USING btree (ts);
CREATE INDEX sayso_runs_by_caller_id ON public.sayso_runs USING btree (caller_id);
CREATE INDEX sayso_runs_by_status ON public.sayso_runs USING btree (status, updated_at);
CREATE TRIGGER dbos_notifications_trigger AFTER INSERT ON dbos.notifications FOR EACH ROW EXECUTE FUNCTION dbos.notifications_function();
CREATE TRIGGER sayso_audit_no_delete BEFORE DELETE ON public.sayso_audit FOR EACH ROW EXECUTE FUNCTION public.sayso_refuse();
CREATE TRIGGER sayso_audit_no_rewrite BEFORE UPDATE OF content ON public.sayso_audit FOR EACH ROW WHEN ((new.content IS NOT NULL)) EXECUTE FUNCTION public.sayso_refuse();
CREATE TRIGGER sayso_audit_no_truncate BEFORE TRUNCATE ON public.sayso_audit FOR EACH STATEMENT EXECUTE FUNCTION public.sayso_refuse();
CREATE TRIGGER sayso_audit_no_update BEFORE UPDATE OF number, at, event, thread_id, gate_id, actor, detail ON public.sayso_audit FOR EACH ROW EXECUTE FUNCTION public.sayso_refuse();
ALTER TABLE ONLY dbos.notifications
    ADD CONSTRAINT notifications_destination_uuid_fkey FOREIGN KEY (destination_uuid) REFERENCES dbos.workflow_status(workflow_uuid) ON UPDATE CASCADE ON DELETE CASCADE;
ALTER TABLE ONLY dbos.streams
    ADD CONSTRAINT streams_workflow_uuid_fkey FOREIGN KEY (workflow_uuid) REFERENCES dbos.workflow_status(workflow_uuid) ON UPDATE CASCADE ON DELETE CASCADE;
ALTER TABLE ONLY dbos.workflow_events_history
    ADD CONSTRAINT workflow_events_history_workflow_uuid_fkey FOREIGN KEY (workflow_uuid) REFERENCES dbos.workflow_status(workflow_uuid) ON UPDATE CASCADE ON DELETE CASCADE;
ALTER TABLE ONLY dbos.workflow_events
    ADD CONSTRAINT workflow_events_workflow_uuid_fkey FOREIGN KEY (workflow_uuid) REFERENCES dbos.workflow_status(workflow_uuid) ON UPDATE CASCADE ON DELETE CASCADE;