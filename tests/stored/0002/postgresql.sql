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
    conversation text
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
    has_follow_up boolean DEFAULT false NOT NULL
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
INSERT INTO dbos.application_versions VALUES ('9638d6ae-c5ad-4184-942e-2975ddb42055', 'jobs-1', 1798318187084, 1798318187084, 'sayso');
INSERT INTO dbos.dbos_migrations VALUES (142);
INSERT INTO dbos.queues VALUES ('f1bc34e4-522e-436e-bea7-d6adb40909bf', 'runs', NULL, 16, NULL, NULL, true, true, 1, 1798318187005, 1798318187003, 'sayso', 1, NULL, NULL, NULL);
INSERT INTO dbos.queues VALUES ('99f47c5a-de0a-4c84-b87f-7217802d3854', 'verdicts', NULL, 16, NULL, NULL, true, true, 1, 1798318187029, 1798318187028, 'sayso', 1, NULL, NULL, NULL);
INSERT INTO dbos.queues VALUES ('c6ded923-f4ab-4837-bc11-349da42fa965', 'remote', NULL, 16, NULL, NULL, true, true, 1, 1798318187038, 1798318187036, 'sayso', 1, NULL, NULL, NULL);
INSERT INTO dbos.queues VALUES ('15ad74ea-6361-41c5-b71a-c666f97c9596', 'slack', NULL, 256, NULL, NULL, true, true, 1, 1798318187045, 1798318187044, 'sayso', 1, NULL, NULL, NULL);
INSERT INTO dbos.queues VALUES ('9b2f945a-0420-4d04-b8bf-3a682cc34482', 'webhooks', NULL, 16, NULL, NULL, true, true, 1, 1798318187054, 1798318187052, 'sayso', 1, NULL, NULL, NULL);
INSERT INTO dbos.workflow_input VALUES ('18f4e8dd9eabac46-e1619857', '{"positionalArgs" : ["advance","queued","queued",1], "namedArgs" : {}}', 1798318189781);
INSERT INTO dbos.workflow_schedules VALUES ('d48d9a79-a717-47d1-aeb3-edfd40557cb9', 'digest', 'tick', NULL, '0 9 * * *', 'ACTIVE', '"digest"', NULL, false, 'UTC', NULL, 'sayso', NULL, NULL, NULL);
INSERT INTO dbos.workflow_status VALUES ('18f4e8dd9eabac46-e1619857', 'ENQUEUED', 'job', NULL, NULL, NULL, NULL, NULL, NULL, NULL, 1798318189780, 1798318189780, 'jobs-1', NULL, NULL, NULL, 0, 'runs', NULL, NULL, NULL, NULL, NULL, 1, 'queued', NULL, '4f1645e6-1699-4fab-9fc1-109382ee69f7', NULL, 'portable_json', NULL, false, false, NULL, NULL, NULL, NULL, false, 'sayso', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.checkpoint_blobs VALUES ('waiting', '', '__start__', '00000000000000000000000000000001.0.36489753022349847', 'msgpack', '\x81a6616d6f756e7401');
INSERT INTO public.checkpoint_blobs VALUES ('half', '', '__start__', '00000000000000000000000000000001.0.9871133569191881', 'msgpack', '\x81a6616d6f756e74cd01c2');
INSERT INTO public.checkpoint_blobs VALUES ('failed', '', '__start__', '00000000000000000000000000000001.0.34453454331457367', 'msgpack', '\x81a6616d6f756e7403');
INSERT INTO public.checkpoint_blobs VALUES ('failed', '', 'first', '00000000000000000000000000000003.0.4209755696673675', 'msgpack', '\x88a8617070726f766564c3a86465636973696f6ea7617070726f7665a8617070726f766572a75530414c494345a9617070726f7665727391a75530414c494345a46e6f7465c0a6726561736f6ec0a46172677381a6616d6f756e7403a7676174655f6964bd676174655f333932663137333963336336306438303530313538366230');
INSERT INTO public.checkpoint_blobs VALUES ('declined', '', '__start__', '00000000000000000000000000000001.0.19674222254745632', 'msgpack', '\x81a6616d6f756e7404');
INSERT INTO public.checkpoint_blobs VALUES ('declined', '', 'first', '00000000000000000000000000000003.0.6402010974325582', 'msgpack', '\xc7890293a5736179736fa84465636c696e656488a8617070726f766564c2a86465636973696f6ea672656a656374a8617070726f766572a75530414c494345a9617070726f7665727390a46e6f7465c0a6726561736f6ec0a46172677381a6616d6f756e7404a7676174655f6964bd676174655f633036316166353935333635323138323635646634633530');
INSERT INTO public.checkpoint_blobs VALUES ('ticket', '', '__start__', '00000000000000000000000000000001.0.6144389611713649', 'msgpack', '\x82a97469636b65745f6964a67469636b6574a4626f6479b8506c6561736520726566756e64206f726465722035303030');
INSERT INTO public.checkpoint_blobs VALUES ('ticket', '', 'reading', '00000000000000000000000000000003.0.7884685152874347', 'msgpack', '\x89a6696e74656e74ae726566756e645f72657175657374a6616d6f756e74c0aa63757272656e6369657390ae616d6f756e745f756e636c656172c2af616d6f756e745f69735f6173696465c2af69735f61626f75745f615f70617274c2a66f726465727391a435303030ac756e7265636f676e69736564c0a770726f626c656dc0');
INSERT INTO public.checkpoint_blobs VALUES ('ticket', '', 'plan', '00000000000000000000000000000004.0.21607846831017385', 'msgpack', '\x85a86465636973696f6ea361736ba7726561736f6e7392d928526566756e6473206f66202435302e3030206f72206d6f7265206e656564206120706572736f6e2ed943546865207469636b657420686173206e6f20656d61696c206164647265737320746f2073686f77207468617420746865207061796d656e74206973207468656972732ea77061796d656e748ba26964ab73616d706c655f35303030a56f72646572a435303030a6656d61696c7391b8637573746f6d657235303030406578616d706c652e636f6da6616d6f756e74a63132302e3030a863757272656e6379a3555344a7706169645f6f6eaa323032362d31322d3231a86469737075746564c2a7726566756e647390a375726cc0a673616d706c65c3a5646f756274c0a6616d6f756e74a63132302e3030ad6f746865725f6d61746368657390');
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
INSERT INTO public.checkpoint_writes VALUES ('waiting', '', '1f2016de-308e-66f6-bfff-333f78eb20b7', '9da4ff5e-587d-1ee6-3790-469b6edbf4c5', 0, 'amount', 'msgpack', '\x01', '');
INSERT INTO public.checkpoint_writes VALUES ('waiting', '', '1f2016de-308e-66f6-bfff-333f78eb20b7', '9da4ff5e-587d-1ee6-3790-469b6edbf4c5', 1, 'branch:to:ask', 'null', '\x', '');
INSERT INTO public.checkpoint_writes VALUES ('waiting', '', '1f2016de-3096-6efd-8000-e57703e5040b', 'c84aa210-0f68-b13d-856b-bbfe10e18580', -3, '__interrupt__', 'msgpack', '\x91c7880293af6c616e6767726170682e7479706573a9496e7465727275707483a576616c756582a87175657374696f6ea650617920313fa6616374696f6e82a46e616d65a3706179a46172677381a6616d6f756e7401a26964d9203039386461343466633332646133653138653532303432346362653933376235af726573706f6e73655f736368656d61c0', '');
INSERT INTO public.checkpoint_writes VALUES ('half', '', '1f2016de-31c6-68b7-bfff-08cad385293d', 'bf6c583a-f93c-6ab5-ef92-1f33f0cdf4dc', 0, 'amount', 'msgpack', '\xcd01c2', '');
INSERT INTO public.checkpoint_writes VALUES ('half', '', '1f2016de-31c6-68b7-bfff-08cad385293d', 'bf6c583a-f93c-6ab5-ef92-1f33f0cdf4dc', 1, 'branch:to:ask', 'null', '\x', '');
INSERT INTO public.checkpoint_writes VALUES ('half', '', '1f2016de-31cf-637b-8000-00165720a4a1', '26d4e4d6-dec7-b339-f44f-1ff21c29eb97', -3, '__interrupt__', 'msgpack', '\x91c78c0293af6c616e6767726170682e7479706573a9496e7465727275707483a576616c756582a87175657374696f6ea8506179203435303fa6616374696f6e82a46e616d65a3706179a46172677381a6616d6f756e74cd01c2a26964d9203633383134376264376631396666366562326363343132633062343761613634af726573706f6e73655f736368656d61c0', '');
INSERT INTO public.checkpoint_writes VALUES ('failed', '', '1f2016de-336d-6163-bfff-c1e4bdf4911c', 'cbcebd9f-febc-cd7f-8447-5ce631c5b379', 0, 'amount', 'msgpack', '\x03', '');
INSERT INTO public.checkpoint_writes VALUES ('failed', '', '1f2016de-336d-6163-bfff-c1e4bdf4911c', 'cbcebd9f-febc-cd7f-8447-5ce631c5b379', 1, 'branch:to:ask', 'null', '\x', '');
INSERT INTO public.checkpoint_writes VALUES ('failed', '', '1f2016de-3375-60ad-8000-bb47172097dd', '4afb70f2-29be-b234-9e7c-90c8f014936f', -3, '__interrupt__', 'msgpack', '\x91c7880293af6c616e6767726170682e7479706573a9496e7465727275707483a576616c756582a87175657374696f6ea650617920333fa6616374696f6e82a46e616d65a3706179a46172677381a6616d6f756e7403a26964d9206337393736666632643735366465303663623065616131363039313937366635af726573706f6e73655f736368656d61c0', '');
INSERT INTO public.checkpoint_writes VALUES ('failed', '', '1f2016de-3375-60ad-8000-bb47172097dd', '4afb70f2-29be-b234-9e7c-90c8f014936f', -4, '__resume__', 'msgpack', '\x9188a8617070726f766564c3a86465636973696f6ea7617070726f7665a8617070726f766572a75530414c494345a9617070726f7665727391a75530414c494345a46e6f7465c0a6726561736f6ec0a46172677381a6616d6f756e7403a7676174655f6964bd676174655f333932663137333963336336306438303530313538366230', '');
INSERT INTO public.checkpoint_writes VALUES ('failed', '', '1f2016de-3375-60ad-8000-bb47172097dd', '4afb70f2-29be-b234-9e7c-90c8f014936f', 1, 'first', 'msgpack', '\x88a8617070726f766564c3a86465636973696f6ea7617070726f7665a8617070726f766572a75530414c494345a9617070726f7665727391a75530414c494345a46e6f7465c0a6726561736f6ec0a46172677381a6616d6f756e7403a7676174655f6964bd676174655f333932663137333963336336306438303530313538366230', '');
INSERT INTO public.checkpoint_writes VALUES ('failed', '', '1f2016de-3375-60ad-8000-bb47172097dd', '4afb70f2-29be-b234-9e7c-90c8f014936f', 2, 'branch:to:confirm', 'null', '\x', '');
INSERT INTO public.checkpoint_writes VALUES ('failed', '', '1f2016de-347d-63e6-8001-6c4d49eb1b8b', '2201b65f-be8e-a4e7-6f00-417fc0293964', 0, 'branch:to:act', 'null', '\x', '');
INSERT INTO public.checkpoint_writes VALUES ('failed', '', '1f2016de-3490-6399-8002-31bf7e98550f', '1c074868-8079-e845-e22f-63b0af6e29d4', -1, '__error__', 'msgpack', '\xd92252756e74696d654572726f7228275468652062616e6b20697320636c6f7365642729', '');
INSERT INTO public.checkpoint_writes VALUES ('declined', '', '1f2016de-3561-6053-bfff-851265db52e6', '5a6c4856-2a58-dfec-c42a-abb7df0f0332', 0, 'amount', 'msgpack', '\x04', '');
INSERT INTO public.checkpoint_writes VALUES ('declined', '', '1f2016de-3561-6053-bfff-851265db52e6', '5a6c4856-2a58-dfec-c42a-abb7df0f0332', 1, 'branch:to:ask', 'null', '\x', '');
INSERT INTO public.checkpoint_writes VALUES ('declined', '', '1f2016de-3566-6d6d-8000-f5857bb1e5d9', '9725b49c-b24a-ccab-4a08-273aefb0b1ad', -3, '__interrupt__', 'msgpack', '\x91c7880293af6c616e6767726170682e7479706573a9496e7465727275707483a576616c756582a87175657374696f6ea650617920343fa6616374696f6e82a46e616d65a3706179a46172677381a6616d6f756e7404a26964d9203437316432646261383762333336383366363362383735366139633237626639af726573706f6e73655f736368656d61c0', '');
INSERT INTO public.checkpoint_writes VALUES ('declined', '', '1f2016de-3566-6d6d-8000-f5857bb1e5d9', '9725b49c-b24a-ccab-4a08-273aefb0b1ad', -4, '__resume__', 'msgpack', '\x91c7890293a5736179736fa84465636c696e656488a8617070726f766564c2a86465636973696f6ea672656a656374a8617070726f766572a75530414c494345a9617070726f7665727390a46e6f7465c0a6726561736f6ec0a46172677381a6616d6f756e7404a7676174655f6964bd676174655f633036316166353935333635323138323635646634633530', '');
INSERT INTO public.checkpoint_writes VALUES ('declined', '', '1f2016de-3566-6d6d-8000-f5857bb1e5d9', '9725b49c-b24a-ccab-4a08-273aefb0b1ad', 1, 'first', 'msgpack', '\xc7890293a5736179736fa84465636c696e656488a8617070726f766564c2a86465636973696f6ea672656a656374a8617070726f766572a75530414c494345a9617070726f7665727390a46e6f7465c0a6726561736f6ec0a46172677381a6616d6f756e7404a7676174655f6964bd676174655f633036316166353935333635323138323635646634633530', '');
INSERT INTO public.checkpoint_writes VALUES ('declined', '', '1f2016de-3566-6d6d-8000-f5857bb1e5d9', '9725b49c-b24a-ccab-4a08-273aefb0b1ad', 2, 'branch:to:confirm', 'null', '\x', '');
INSERT INTO public.checkpoint_writes VALUES ('declined', '', '1f2016de-36a0-6eb0-8001-9ea785314d35', '77cfaabf-1663-84c4-520c-03305eb20153', -3, '__interrupt__', 'msgpack', '\x91c76b0293af6c616e6767726170682e7479706573a9496e7465727275707483a576616c7565b254656c6c2074686520637573746f6d65723fa26964d9203763383437363165663961353336316666663538616237613031373137326431af726573706f6e73655f736368656d61c0', '');
INSERT INTO public.checkpoint_writes VALUES ('ticket', '', '1f2016de-3784-6511-bfff-a3dca4e4eea3', 'a3cc22d5-3904-147e-126b-940d78ac96af', 0, 'ticket_id', 'msgpack', '\xa67469636b6574', '');
INSERT INTO public.checkpoint_writes VALUES ('ticket', '', '1f2016de-3784-6511-bfff-a3dca4e4eea3', 'a3cc22d5-3904-147e-126b-940d78ac96af', 1, 'body', 'msgpack', '\xb8506c6561736520726566756e64206f726465722035303030', '');
INSERT INTO public.checkpoint_writes VALUES ('ticket', '', '1f2016de-3784-6511-bfff-a3dca4e4eea3', 'a3cc22d5-3904-147e-126b-940d78ac96af', 2, 'branch:to:classify', 'null', '\x', '');
INSERT INTO public.checkpoint_writes VALUES ('ticket', '', '1f2016de-3797-6361-8000-63108775fba2', '2c6e8df3-4c65-2c63-fc75-1a7b3ec6b1e5', 0, 'reading', 'msgpack', '\x89a6696e74656e74ae726566756e645f72657175657374a6616d6f756e74c0aa63757272656e6369657390ae616d6f756e745f756e636c656172c2af616d6f756e745f69735f6173696465c2af69735f61626f75745f615f70617274c2a66f726465727391a435303030ac756e7265636f676e69736564c0a770726f626c656dc0', '');
INSERT INTO public.checkpoint_writes VALUES ('ticket', '', '1f2016de-3797-6361-8000-63108775fba2', '2c6e8df3-4c65-2c63-fc75-1a7b3ec6b1e5', 1, 'branch:to:check_policy', 'null', '\x', '');
INSERT INTO public.checkpoint_writes VALUES ('ticket', '', '1f2016de-37e2-62ef-8001-6b36c2a3c8a5', '16fd4e99-88e4-503e-336c-b68f98397932', 0, 'plan', 'msgpack', '\x85a86465636973696f6ea361736ba7726561736f6e7392d928526566756e6473206f66202435302e3030206f72206d6f7265206e656564206120706572736f6e2ed943546865207469636b657420686173206e6f20656d61696c206164647265737320746f2073686f77207468617420746865207061796d656e74206973207468656972732ea77061796d656e748ba26964ab73616d706c655f35303030a56f72646572a435303030a6656d61696c7391b8637573746f6d657235303030406578616d706c652e636f6da6616d6f756e74a63132302e3030a863757272656e6379a3555344a7706169645f6f6eaa323032362d31322d3231a86469737075746564c2a7726566756e647390a375726cc0a673616d706c65c3a5646f756274c0a6616d6f756e74a63132302e3030ad6f746865725f6d61746368657390', '');
INSERT INTO public.checkpoint_writes VALUES ('ticket', '', '1f2016de-37e2-62ef-8001-6b36c2a3c8a5', '16fd4e99-88e4-503e-336c-b68f98397932', 1, 'branch:to:acknowledge', 'null', '\x', '');
INSERT INTO public.checkpoint_writes VALUES ('ticket', '', '1f2016de-3843-651b-8002-3f385fbbb98c', '09a360fe-9b38-b2b8-f971-65e6a4960c93', 0, 'is_acknowledged', 'msgpack', '\xc3', '');
INSERT INTO public.checkpoint_writes VALUES ('ticket', '', '1f2016de-3843-651b-8002-3f385fbbb98c', '09a360fe-9b38-b2b8-f971-65e6a4960c93', 1, 'branch:to:gate', 'null', '\x', '');
INSERT INTO public.checkpoint_writes VALUES ('ticket', '', '1f2016de-3867-6c2b-8003-2932b6062e18', '9a080003-e4e9-b2c7-e920-6f649e8aca53', -3, '__interrupt__', 'msgpack', '\x91c803680293af6c616e6767726170682e7479706573a9496e7465727275707483a576616c756586a87175657374696f6ebd526566756e6420243132302e3030206f6e206f7264657220353030303fa9726174696f6e616c65d96c526566756e6473206f66202435302e3030206f72206d6f7265206e656564206120706572736f6e2e20546865207469636b657420686173206e6f20656d61696c206164647265737320746f2073686f77207468617420746865207061796d656e74206973207468656972732ea7636f6e7465787485ae437573746f6d65722077726f7465b8506c6561736520726566756e64206f726465722035303030a75061796d656e74d944243132302e303020666f72206f7264657220353030302c207061696420323120446563203230323620627920637573746f6d657235303030406578616d706c652e636f6daf4561726c69657220726566756e6473a46e6f6e65b05374696c6c20726566756e6461626c65a7243132302e3030a64c6564676572be53616d706c65206c65646765723a206e6f206d6f6e6579206d6f7665732eac616c7465726e61746976657392af456469742074686520616d6f756e74bf52656a6563742c20616e64206f666665722061207265706c6163656d656e74a6616374696f6e83a46e616d65ac69737375655f726566756e64a46172677383a6616d6f756e74c7180093a7646563696d616ca7446563696d616ca63132302e3030a863757272656e6379a3555344a77061796d656e74ab73616d706c655f35303030a6736368656d6183a474797065a66f626a656374a8726571756972656491a6616d6f756e74aa70726f7065727469657383a6616d6f756e7484a474797065a66e756d626572b06578636c75736976654d696e696d756d00a76d6178696d756dc7180093a7646563696d616ca7446563696d616ca63132302e3030aa6d756c7469706c654f66c7160093a7646563696d616ca7446563696d616ca4302e3031a863757272656e637982a474797065a6737472696e67a8726561644f6e6c79c3a77061796d656e7482a474797065a6737472696e67a8726561644f6e6c79c3a96465636973696f6e7393a7617070726f7665a465646974a672656a656374a26964d9203833643361303763396638333632393365646539343636623038316331616436af726573706f6e73655f736368656d61c0', '');
INSERT INTO public.checkpoints VALUES ('waiting', '', '1f2016de-308e-66f6-bfff-333f78eb20b7', NULL, NULL, '{"v": 4, "id": "1f2016de-308e-66f6-bfff-333f78eb20b7", "ts": "2026-12-26T20:49:47.398080+00:00", "versions_seen": {"__input__": {}}, "channel_values": {}, "channel_versions": {"__start__": "00000000000000000000000000000001.0.36489753022349847"}, "updated_channels": ["__start__"]}', '{"step": -1, "source": "input", "parents": {}, "sayso_step": "start", "sayso_turn": 1, "sayso_graph": "pay"}');
INSERT INTO public.checkpoints VALUES ('waiting', '', '1f2016de-3096-6efd-8000-e57703e5040b', '1f2016de-308e-66f6-bfff-333f78eb20b7', NULL, '{"v": 4, "id": "1f2016de-3096-6efd-8000-e57703e5040b", "ts": "2026-12-26T20:49:47.401570+00:00", "versions_seen": {"__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.36489753022349847"}}, "channel_values": {"amount": 1, "branch:to:ask": null}, "channel_versions": {"amount": "00000000000000000000000000000002.0.5157230562885246", "__start__": "00000000000000000000000000000002.0.5157230562885246", "branch:to:ask": "00000000000000000000000000000002.0.5157230562885246"}, "updated_channels": ["amount", "branch:to:ask"]}', '{"step": 0, "source": "loop", "parents": {}, "sayso_step": "start", "sayso_turn": 1, "sayso_graph": "pay"}');
INSERT INTO public.checkpoints VALUES ('half', '', '1f2016de-31c6-68b7-bfff-08cad385293d', NULL, NULL, '{"v": 4, "id": "1f2016de-31c6-68b7-bfff-08cad385293d", "ts": "2026-12-26T20:49:47.525945+00:00", "versions_seen": {"__input__": {}}, "channel_values": {}, "channel_versions": {"__start__": "00000000000000000000000000000001.0.9871133569191881"}, "updated_channels": ["__start__"]}', '{"step": -1, "source": "input", "parents": {}, "sayso_step": "start", "sayso_turn": 1, "sayso_graph": "pay"}');
INSERT INTO public.checkpoints VALUES ('half', '', '1f2016de-31cf-637b-8000-00165720a4a1', '1f2016de-31c6-68b7-bfff-08cad385293d', NULL, '{"v": 4, "id": "1f2016de-31cf-637b-8000-00165720a4a1", "ts": "2026-12-26T20:49:47.529488+00:00", "versions_seen": {"__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.9871133569191881"}}, "channel_values": {"amount": 450, "branch:to:ask": null}, "channel_versions": {"amount": "00000000000000000000000000000002.0.550333869136442", "__start__": "00000000000000000000000000000002.0.550333869136442", "branch:to:ask": "00000000000000000000000000000002.0.550333869136442"}, "updated_channels": ["amount", "branch:to:ask"]}', '{"step": 0, "source": "loop", "parents": {}, "sayso_step": "start", "sayso_turn": 1, "sayso_graph": "pay"}');
INSERT INTO public.checkpoints VALUES ('failed', '', '1f2016de-336d-6163-bfff-c1e4bdf4911c', NULL, NULL, '{"v": 4, "id": "1f2016de-336d-6163-bfff-c1e4bdf4911c", "ts": "2026-12-26T20:49:47.699010+00:00", "versions_seen": {"__input__": {}}, "channel_values": {}, "channel_versions": {"__start__": "00000000000000000000000000000001.0.34453454331457367"}, "updated_channels": ["__start__"]}', '{"step": -1, "source": "input", "parents": {}, "sayso_step": "start", "sayso_turn": 1, "sayso_graph": "pay"}');
INSERT INTO public.checkpoints VALUES ('failed', '', '1f2016de-3375-60ad-8000-bb47172097dd', '1f2016de-336d-6163-bfff-c1e4bdf4911c', NULL, '{"v": 4, "id": "1f2016de-3375-60ad-8000-bb47172097dd", "ts": "2026-12-26T20:49:47.702268+00:00", "versions_seen": {"__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.34453454331457367"}}, "channel_values": {"amount": 3, "branch:to:ask": null}, "channel_versions": {"amount": "00000000000000000000000000000002.0.27157188258213916", "__start__": "00000000000000000000000000000002.0.27157188258213916", "branch:to:ask": "00000000000000000000000000000002.0.27157188258213916"}, "updated_channels": ["amount", "branch:to:ask"]}', '{"step": 0, "source": "loop", "parents": {}, "sayso_step": "start", "sayso_turn": 1, "sayso_graph": "pay"}');
INSERT INTO public.checkpoints VALUES ('failed', '', '1f2016de-347d-63e6-8001-6c4d49eb1b8b', '1f2016de-3375-60ad-8000-bb47172097dd', NULL, '{"v": 4, "id": "1f2016de-347d-63e6-8001-6c4d49eb1b8b", "ts": "2026-12-26T20:49:47.810486+00:00", "versions_seen": {"ask": {"branch:to:ask": "00000000000000000000000000000002.0.27157188258213916"}, "__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.34453454331457367"}, "__interrupt__": {"amount": "00000000000000000000000000000002.0.27157188258213916", "__start__": "00000000000000000000000000000002.0.27157188258213916", "branch:to:ask": "00000000000000000000000000000002.0.27157188258213916"}}, "channel_values": {"amount": 3, "branch:to:confirm": null}, "channel_versions": {"first": "00000000000000000000000000000003.0.4209755696673675", "amount": "00000000000000000000000000000002.0.27157188258213916", "__start__": "00000000000000000000000000000002.0.27157188258213916", "branch:to:ask": "00000000000000000000000000000003.0.4209755696673675", "branch:to:confirm": "00000000000000000000000000000003.0.4209755696673675"}, "updated_channels": ["branch:to:confirm", "first"]}', '{"step": 1, "source": "loop", "parents": {}, "sayso_step": "resume", "sayso_turn": 1, "sayso_graph": "pay"}');
INSERT INTO public.checkpoints VALUES ('failed', '', '1f2016de-3490-6399-8002-31bf7e98550f', '1f2016de-347d-63e6-8001-6c4d49eb1b8b', NULL, '{"v": 4, "id": "1f2016de-3490-6399-8002-31bf7e98550f", "ts": "2026-12-26T20:49:47.818255+00:00", "versions_seen": {"ask": {"branch:to:ask": "00000000000000000000000000000002.0.27157188258213916"}, "confirm": {"branch:to:confirm": "00000000000000000000000000000003.0.4209755696673675"}, "__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.34453454331457367"}, "__interrupt__": {"amount": "00000000000000000000000000000002.0.27157188258213916", "__start__": "00000000000000000000000000000002.0.27157188258213916", "branch:to:ask": "00000000000000000000000000000002.0.27157188258213916"}}, "channel_values": {"amount": 3, "branch:to:act": null}, "channel_versions": {"first": "00000000000000000000000000000003.0.4209755696673675", "amount": "00000000000000000000000000000002.0.27157188258213916", "__start__": "00000000000000000000000000000002.0.27157188258213916", "branch:to:act": "00000000000000000000000000000004.0.9864235132655044", "branch:to:ask": "00000000000000000000000000000003.0.4209755696673675", "branch:to:confirm": "00000000000000000000000000000004.0.9864235132655044"}, "updated_channels": ["branch:to:act"]}', '{"step": 2, "source": "loop", "parents": {}, "sayso_step": "resume", "sayso_turn": 1, "sayso_graph": "pay"}');
INSERT INTO public.checkpoints VALUES ('declined', '', '1f2016de-3561-6053-bfff-851265db52e6', NULL, NULL, '{"v": 4, "id": "1f2016de-3561-6053-bfff-851265db52e6", "ts": "2026-12-26T20:49:47.903791+00:00", "versions_seen": {"__input__": {}}, "channel_values": {}, "channel_versions": {"__start__": "00000000000000000000000000000001.0.19674222254745632"}, "updated_channels": ["__start__"]}', '{"step": -1, "source": "input", "parents": {}, "sayso_step": "start", "sayso_turn": 1, "sayso_graph": "pay"}');
INSERT INTO public.checkpoints VALUES ('declined', '', '1f2016de-3566-6d6d-8000-f5857bb1e5d9', '1f2016de-3561-6053-bfff-851265db52e6', NULL, '{"v": 4, "id": "1f2016de-3566-6d6d-8000-f5857bb1e5d9", "ts": "2026-12-26T20:49:47.906170+00:00", "versions_seen": {"__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.19674222254745632"}}, "channel_values": {"amount": 4, "branch:to:ask": null}, "channel_versions": {"amount": "00000000000000000000000000000002.0.42491954670808574", "__start__": "00000000000000000000000000000002.0.42491954670808574", "branch:to:ask": "00000000000000000000000000000002.0.42491954670808574"}, "updated_channels": ["amount", "branch:to:ask"]}', '{"step": 0, "source": "loop", "parents": {}, "sayso_step": "start", "sayso_turn": 1, "sayso_graph": "pay"}');
INSERT INTO public.checkpoints VALUES ('declined', '', '1f2016de-36a0-6eb0-8001-9ea785314d35', '1f2016de-3566-6d6d-8000-f5857bb1e5d9', NULL, '{"v": 4, "id": "1f2016de-36a0-6eb0-8001-9ea785314d35", "ts": "2026-12-26T20:49:48.034805+00:00", "versions_seen": {"ask": {"branch:to:ask": "00000000000000000000000000000002.0.42491954670808574"}, "__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.19674222254745632"}, "__interrupt__": {"amount": "00000000000000000000000000000002.0.42491954670808574", "__start__": "00000000000000000000000000000002.0.42491954670808574", "branch:to:ask": "00000000000000000000000000000002.0.42491954670808574"}}, "channel_values": {"amount": 4, "branch:to:confirm": null}, "channel_versions": {"first": "00000000000000000000000000000003.0.6402010974325582", "amount": "00000000000000000000000000000002.0.42491954670808574", "__start__": "00000000000000000000000000000002.0.42491954670808574", "branch:to:ask": "00000000000000000000000000000003.0.6402010974325582", "branch:to:confirm": "00000000000000000000000000000003.0.6402010974325582"}, "updated_channels": ["branch:to:confirm", "first"]}', '{"step": 1, "source": "loop", "parents": {}, "sayso_step": "resume", "sayso_turn": 1, "sayso_graph": "pay"}');
INSERT INTO public.checkpoints VALUES ('ticket', '', '1f2016de-3784-6511-bfff-a3dca4e4eea3', NULL, NULL, '{"v": 4, "id": "1f2016de-3784-6511-bfff-a3dca4e4eea3", "ts": "2026-12-26T20:49:48.127948+00:00", "versions_seen": {"__input__": {}}, "channel_values": {}, "channel_versions": {"__start__": "00000000000000000000000000000001.0.6144389611713649"}, "updated_channels": ["__start__"]}', '{"step": -1, "source": "input", "parents": {}, "sayso_step": "start", "sayso_turn": 1, "sayso_graph": "triage"}');
INSERT INTO public.checkpoints VALUES ('ticket', '', '1f2016de-3797-6361-8000-63108775fba2', '1f2016de-3784-6511-bfff-a3dca4e4eea3', NULL, '{"v": 4, "id": "1f2016de-3797-6361-8000-63108775fba2", "ts": "2026-12-26T20:49:48.135683+00:00", "versions_seen": {"__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.6144389611713649"}}, "channel_values": {"body": "Please refund order 5000", "ticket_id": "ticket", "branch:to:classify": null}, "channel_versions": {"body": "00000000000000000000000000000002.0.904347227304584", "__start__": "00000000000000000000000000000002.0.904347227304584", "ticket_id": "00000000000000000000000000000002.0.904347227304584", "branch:to:classify": "00000000000000000000000000000002.0.904347227304584"}, "updated_channels": ["body", "branch:to:classify", "ticket_id"]}', '{"step": 0, "source": "loop", "parents": {}, "sayso_step": "start", "sayso_turn": 1, "sayso_graph": "triage"}');
INSERT INTO public.checkpoints VALUES ('ticket', '', '1f2016de-37e2-62ef-8001-6b36c2a3c8a5', '1f2016de-3797-6361-8000-63108775fba2', NULL, '{"v": 4, "id": "1f2016de-37e2-62ef-8001-6b36c2a3c8a5", "ts": "2026-12-26T20:49:48.166391+00:00", "versions_seen": {"classify": {"branch:to:classify": "00000000000000000000000000000002.0.904347227304584"}, "__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.6144389611713649"}}, "channel_values": {"body": "Please refund order 5000", "ticket_id": "ticket", "branch:to:check_policy": null}, "channel_versions": {"body": "00000000000000000000000000000002.0.904347227304584", "reading": "00000000000000000000000000000003.0.7884685152874347", "__start__": "00000000000000000000000000000002.0.904347227304584", "ticket_id": "00000000000000000000000000000002.0.904347227304584", "branch:to:classify": "00000000000000000000000000000003.0.7884685152874347", "branch:to:check_policy": "00000000000000000000000000000003.0.7884685152874347"}, "updated_channels": ["branch:to:check_policy", "reading"]}', '{"step": 1, "source": "loop", "parents": {}, "sayso_step": "start", "sayso_turn": 1, "sayso_graph": "triage"}');
INSERT INTO public.checkpoints VALUES ('ticket', '', '1f2016de-3843-651b-8002-3f385fbbb98c', '1f2016de-37e2-62ef-8001-6b36c2a3c8a5', NULL, '{"v": 4, "id": "1f2016de-3843-651b-8002-3f385fbbb98c", "ts": "2026-12-26T20:49:48.206180+00:00", "versions_seen": {"classify": {"branch:to:classify": "00000000000000000000000000000002.0.904347227304584"}, "__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.6144389611713649"}, "check_policy": {"branch:to:check_policy": "00000000000000000000000000000003.0.7884685152874347"}}, "channel_values": {"body": "Please refund order 5000", "ticket_id": "ticket", "branch:to:acknowledge": null}, "channel_versions": {"body": "00000000000000000000000000000002.0.904347227304584", "plan": "00000000000000000000000000000004.0.21607846831017385", "reading": "00000000000000000000000000000003.0.7884685152874347", "__start__": "00000000000000000000000000000002.0.904347227304584", "ticket_id": "00000000000000000000000000000002.0.904347227304584", "branch:to:classify": "00000000000000000000000000000003.0.7884685152874347", "branch:to:acknowledge": "00000000000000000000000000000004.0.21607846831017385", "branch:to:check_policy": "00000000000000000000000000000004.0.21607846831017385"}, "updated_channels": ["branch:to:acknowledge", "plan"]}', '{"step": 2, "source": "loop", "parents": {}, "sayso_step": "start", "sayso_turn": 1, "sayso_graph": "triage"}');
INSERT INTO public.checkpoints VALUES ('ticket', '', '1f2016de-3867-6c2b-8003-2932b6062e18', '1f2016de-3843-651b-8002-3f385fbbb98c', NULL, '{"v": 4, "id": "1f2016de-3867-6c2b-8003-2932b6062e18", "ts": "2026-12-26T20:49:48.221105+00:00", "versions_seen": {"classify": {"branch:to:classify": "00000000000000000000000000000002.0.904347227304584"}, "__input__": {}, "__start__": {"__start__": "00000000000000000000000000000001.0.6144389611713649"}, "acknowledge": {"branch:to:acknowledge": "00000000000000000000000000000004.0.21607846831017385"}, "check_policy": {"branch:to:check_policy": "00000000000000000000000000000003.0.7884685152874347"}}, "channel_values": {"body": "Please refund order 5000", "ticket_id": "ticket", "branch:to:gate": null, "is_acknowledged": true}, "channel_versions": {"body": "00000000000000000000000000000002.0.904347227304584", "plan": "00000000000000000000000000000004.0.21607846831017385", "reading": "00000000000000000000000000000003.0.7884685152874347", "__start__": "00000000000000000000000000000002.0.904347227304584", "ticket_id": "00000000000000000000000000000002.0.904347227304584", "branch:to:gate": "00000000000000000000000000000005.0.42868725641036964", "is_acknowledged": "00000000000000000000000000000005.0.42868725641036964", "branch:to:classify": "00000000000000000000000000000003.0.7884685152874347", "branch:to:acknowledge": "00000000000000000000000000000005.0.42868725641036964", "branch:to:check_policy": "00000000000000000000000000000004.0.21607846831017385"}, "updated_channels": ["branch:to:gate", "is_acknowledged"]}', '{"step": 3, "source": "loop", "parents": {}, "sayso_step": "start", "sayso_turn": 1, "sayso_graph": "triage"}');
INSERT INTO public.sayso_audit VALUES (1, '2026-12-26 20:49:47.327296+00', 'submitted', 'waiting', NULL, NULL, '{"graph": "pay", "turn": 1}', NULL);
INSERT INTO public.sayso_audit VALUES (2, '2026-12-26 20:49:47.363809+00', 'running', 'waiting', NULL, NULL, '{"attempt": 1}', NULL);
INSERT INTO public.sayso_audit VALUES (3, '2026-12-26 20:49:47.423091+00', 'asked', 'waiting', 'gate_d96686f613dc53ad3524752f', NULL, '{"question": "Pay 1?", "action": "pay", "args": {"amount": 1}, "rule": "", "channel": "C0APPROVALS"}', '{"rationale": "", "context": {}, "links": {}, "alternatives": []}');
INSERT INTO public.sayso_audit VALUES (4, '2026-12-26 20:49:47.423091+00', 'waiting', 'waiting', NULL, NULL, '{}', NULL);
INSERT INTO public.sayso_audit VALUES (5, '2026-12-26 20:49:47.494187+00', 'submitted', 'half', NULL, NULL, '{"graph": "pay", "turn": 1}', NULL);
INSERT INTO public.sayso_audit VALUES (6, '2026-12-26 20:49:47.51251+00', 'running', 'half', NULL, NULL, '{"attempt": 1}', NULL);
INSERT INTO public.sayso_audit VALUES (7, '2026-12-26 20:49:47.561972+00', 'asked', 'half', 'gate_b5cda378be9e350e55164bd7', NULL, '{"question": "Pay 450?", "action": "pay", "args": {"amount": 450}, "rule": "large", "channel": "C0APPROVALS"}', '{"rationale": "", "context": {}, "links": {}, "alternatives": []}');
INSERT INTO public.sayso_audit VALUES (8, '2026-12-26 20:49:47.561972+00', 'waiting', 'half', NULL, NULL, '{}', NULL);
INSERT INTO public.sayso_audit VALUES (9, '2026-12-26 20:49:47.619426+00', 'seconded', 'half', 'gate_b5cda378be9e350e55164bd7', 'U0ALICE', '{"args": {"amount": 450}, "rule": "large", "note": null}', NULL);
INSERT INTO public.sayso_audit VALUES (10, '2026-12-26 20:49:47.682358+00', 'submitted', 'failed', NULL, NULL, '{"graph": "pay", "turn": 1}', NULL);
INSERT INTO public.sayso_audit VALUES (11, '2026-12-26 20:49:47.69226+00', 'running', 'failed', NULL, NULL, '{"attempt": 1}', NULL);
INSERT INTO public.sayso_audit VALUES (12, '2026-12-26 20:49:47.716874+00', 'asked', 'failed', 'gate_392f1739c3c60d80501586b0', NULL, '{"question": "Pay 3?", "action": "pay", "args": {"amount": 3}, "rule": "", "channel": "C0APPROVALS"}', '{"rationale": "", "context": {}, "links": {}, "alternatives": []}');
INSERT INTO public.sayso_audit VALUES (13, '2026-12-26 20:49:47.716874+00', 'waiting', 'failed', NULL, NULL, '{}', NULL);
INSERT INTO public.sayso_audit VALUES (14, '2026-12-26 20:49:47.749356+00', 'approved', 'failed', 'gate_392f1739c3c60d80501586b0', 'U0ALICE', '{"action": "pay", "args": {"amount": 3}, "rule": "", "note": null, "approvers": ["U0ALICE"]}', NULL);
INSERT INTO public.sayso_audit VALUES (15, '2026-12-26 20:49:47.762385+00', 'running', 'failed', NULL, NULL, '{"attempt": 2}', NULL);
INSERT INTO public.sayso_audit VALUES (16, '2026-12-26 20:49:47.837679+00', 'failed', 'failed', NULL, NULL, '{}', '{"error": "RuntimeError: The bank is closed"}');
INSERT INTO public.sayso_audit VALUES (17, '2026-12-26 20:49:47.880673+00', 'submitted', 'declined', NULL, NULL, '{"graph": "pay", "turn": 1}', NULL);
INSERT INTO public.sayso_audit VALUES (18, '2026-12-26 20:49:47.8895+00', 'running', 'declined', NULL, NULL, '{"attempt": 1}', NULL);
INSERT INTO public.sayso_audit VALUES (19, '2026-12-26 20:49:47.921506+00', 'asked', 'declined', 'gate_c061af595365218265df4c50', NULL, '{"question": "Pay 4?", "action": "pay", "args": {"amount": 4}, "rule": "", "channel": "C0APPROVALS"}', '{"rationale": "", "context": {}, "links": {}, "alternatives": []}');
INSERT INTO public.sayso_audit VALUES (20, '2026-12-26 20:49:47.921506+00', 'waiting', 'declined', NULL, NULL, '{}', NULL);
INSERT INTO public.sayso_audit VALUES (21, '2026-12-26 20:49:47.978688+00', 'rejected', 'declined', 'gate_c061af595365218265df4c50', 'U0ALICE', '{"action": "pay", "args": {"amount": 4}, "rule": "", "note": null, "approvers": []}', NULL);
INSERT INTO public.sayso_audit VALUES (22, '2026-12-26 20:49:48.003693+00', 'running', 'declined', NULL, NULL, '{"attempt": 2}', NULL);
INSERT INTO public.sayso_audit VALUES (23, '2026-12-26 20:49:48.045679+00', 'asked', 'declined', 'gate_53cf2b60e6d7f53222755702', NULL, '{"question": "Tell the customer?", "action": null, "args": {}, "rule": "", "channel": "C0APPROVALS"}', '{"rationale": "", "context": {}, "links": {}, "alternatives": []}');
INSERT INTO public.sayso_audit VALUES (24, '2026-12-26 20:49:48.045679+00', 'waiting', 'declined', NULL, NULL, '{}', NULL);
INSERT INTO public.sayso_audit VALUES (25, '2026-12-26 20:49:48.076588+00', 'submitted', 'ticket', NULL, NULL, '{"graph": "triage", "turn": 1}', NULL);
INSERT INTO public.sayso_audit VALUES (26, '2026-12-26 20:49:48.089248+00', 'running', 'ticket', NULL, NULL, '{"attempt": 1}', NULL);
INSERT INTO public.sayso_audit VALUES (27, '2026-12-26 20:49:48.252458+00', 'asked', 'ticket', 'gate_b4ab804b90aa64f96e311e80', NULL, '{"question": "Refund $120.00 on order 5000?", "action": "issue_refund", "args": {"amount": "120.00", "currency": "USD", "payment": "sample_5000"}, "rule": "", "channel": "C0APPROVALS"}', '{"rationale": "Refunds of $50.00 or more need a person. The ticket has no email address to show that the payment is theirs.", "context": {"Customer wrote": "Please refund order 5000", "Payment": "$120.00 for order 5000, paid 21 Dec 2026 by customer5000@example.com", "Earlier refunds": "none", "Still refundable": "$120.00", "Ledger": "Sample ledger: no money moves."}, "links": {}, "alternatives": ["Edit the amount", "Reject, and offer a replacement"]}');
INSERT INTO public.sayso_audit VALUES (28, '2026-12-26 20:49:48.252458+00', 'waiting', 'ticket', NULL, NULL, '{}', NULL);
INSERT INTO public.sayso_audit VALUES (29, '2026-12-26 20:49:48.303868+00', 'submitted', 'external', NULL, NULL, '{"graph": "api", "turn": 1}', NULL);
INSERT INTO public.sayso_audit VALUES (30, '2026-12-26 20:49:48.303868+00', 'asked', 'external', 'gate_29df173e19030efaf7d4d9c2', NULL, '{"question": "Deploy?", "action": null, "args": {}, "rule": "", "channel": "C0APPROVALS"}', '{"rationale": "", "context": {}, "links": {}, "alternatives": []}');
INSERT INTO public.sayso_audit VALUES (31, '2026-12-26 20:49:48.303868+00', 'waiting', 'external', NULL, NULL, '{}', NULL);
INSERT INTO public.sayso_audit VALUES (32, '2026-12-26 20:49:49.760308+00', 'submitted', 'queued', NULL, NULL, '{"graph": "triage", "turn": 1}', NULL);
INSERT INTO public.sayso_gates VALUES (1, 'gate_d96686f613dc53ad3524752f', 'waiting', 1, 'pay', '098da44fc32da3e18e520424cbe937b5', NULL, 'pending', 'asked', NULL, NULL, NULL, 0, NULL, NULL, NULL, NULL, '9b17e6c1e1caa289b1e08be10cb343cb', '', 'C0APPROVALS', false, false, NULL, '2026-12-26 20:49:47.423091+00', 'pay', NULL, '[]', '{}', '{"text": "Pay 1?", "action": "pay", "args": {"amount": 1}, "digest": "76440677350c451dea615feff5b37c07"}', false, false, false, '[]', '[]', '5aba9587f9adc4b8de76b0f95d759a2c', NULL);
INSERT INTO public.sayso_gates VALUES (2, 'gate_b5cda378be9e350e55164bd7', 'half', 1, 'pay', '638147bd7f19ff6eb2cc412c0b47aa64', NULL, 'pending', 'asked', NULL, NULL, NULL, 0, NULL, NULL, NULL, NULL, '9b17e6c1e1caa289b1e08be10cb343cb', 'large', 'C0APPROVALS', false, false, NULL, '2026-12-26 20:49:47.561972+00', 'pay', NULL, '["U0ALICE"]', '{}', '{"text": "Pay 450?", "action": "pay", "args": {"amount": 450}, "digest": "04984851ddcd3eea1b3f6647578b8831"}', false, false, false, '[]', '[]', 'a2722aee4653a5d7c629a5197319e8ca', NULL);
INSERT INTO public.sayso_gates VALUES (3, 'gate_392f1739c3c60d80501586b0', 'failed', 1, 'pay', 'c7976ff2d756de06cb0eaa16091976f5', NULL, 'approved', 'closed', NULL, NULL, NULL, 0, 'approve', 'U0ALICE', '2026-12-26 20:49:47.749356+00', NULL, '9b17e6c1e1caa289b1e08be10cb343cb', '', 'C0APPROVALS', false, false, NULL, '2026-12-26 20:49:47.716874+00', 'pay', 0.032482, '["U0ALICE"]', '{}', '{"text": "Pay 3?", "action": "pay", "args": {"amount": 3}, "digest": "83d4d64dc5933743a07d6b3b9699bf9c"}', false, false, false, '[]', '[]', '5aba9587f9adc4b8de76b0f95d759a2c', NULL);
INSERT INTO public.sayso_gates VALUES (4, 'gate_c061af595365218265df4c50', 'declined', 1, 'pay', '471d2dba87b33683f63b8756a9c27bf9', NULL, 'rejected', 'closed', NULL, NULL, NULL, 0, 'reject', 'U0ALICE', '2026-12-26 20:49:47.978688+00', NULL, '9b17e6c1e1caa289b1e08be10cb343cb', '', 'C0APPROVALS', false, false, NULL, '2026-12-26 20:49:47.921506+00', 'pay', 0.057182, '[]', '{}', '{"text": "Pay 4?", "action": "pay", "args": {"amount": 4}, "digest": "c7fde953288f0be0a5a9af8d6eae9e58"}', false, false, false, '[]', '[]', '5aba9587f9adc4b8de76b0f95d759a2c', NULL);
INSERT INTO public.sayso_gates VALUES (5, 'gate_53cf2b60e6d7f53222755702', 'declined', 1, 'pay', '7c84761ef9a5361fff58ab7a017172d1', NULL, 'pending', 'asked', NULL, NULL, NULL, 0, NULL, NULL, NULL, NULL, '9b17e6c1e1caa289b1e08be10cb343cb', '', 'C0APPROVALS', false, false, NULL, '2026-12-26 20:49:48.045679+00', NULL, NULL, '[]', '{}', '{"text": "Tell the customer?", "decisions": ["approve"], "digest": "57c1df084e98aa994180df346e4c4bfb"}', false, false, false, '[]', '[]', '5aba9587f9adc4b8de76b0f95d759a2c', NULL);
INSERT INTO public.sayso_gates VALUES (6, 'gate_b4ab804b90aa64f96e311e80', 'ticket', 1, 'triage', '83d3a07c9f836293ede9466b081c1ad6', NULL, 'pending', 'asked', NULL, NULL, NULL, 0, NULL, NULL, NULL, NULL, '9b17e6c1e1caa289b1e08be10cb343cb', '', 'C0APPROVALS', false, false, NULL, '2026-12-26 20:49:48.252458+00', 'issue_refund', NULL, '[]', '{}', '{"text": "Refund $120.00 on order 5000?", "rationale": "Refunds of $50.00 or more need a person. The ticket has no email address to show that the payment is theirs.", "context": {"Customer wrote": "Please refund order 5000", "Payment": "$120.00 for order 5000, paid 21 Dec 2026 by customer5000@example.com", "Earlier refunds": "none", "Still refundable": "$120.00", "Ledger": "Sample ledger: no money moves."}, "alternatives": ["Edit the amount", "Reject, and offer a replacement"], "action": "issue_refund", "args": {"amount": "120.00", "currency": "USD", "payment": "sample_5000"}, "schema": {"type": "object", "required": ["amount"], "properties": {"amount": {"type": "number", "exclusiveMinimum": 0, "maximum": 120.0, "multipleOf": 0.01}, "currency": {"type": "string", "readOnly": true}, "payment": {"type": "string", "readOnly": true}}}, "decisions": ["approve", "edit", "reject"], "digest": "1e5553c53a7a44a9625a9bb130441411"}', false, false, false, '[]', '[]', '5aba9587f9adc4b8de76b0f95d759a2c', NULL);
INSERT INTO public.sayso_gates VALUES (7, 'gate_29df173e19030efaf7d4d9c2', 'external', 1, 'api', 'approval', NULL, 'pending', 'asked', NULL, NULL, NULL, 0, NULL, NULL, NULL, NULL, '9b17e6c1e1caa289b1e08be10cb343cb', '', 'C0APPROVALS', false, false, NULL, '2026-12-26 20:49:48.303868+00', NULL, NULL, '[]', '{}', '{"text": "Deploy?", "hears_note": false, "digest": "89cede14b437845e1483c63048f8d810"}', false, false, false, '[]', '[]', '5aba9587f9adc4b8de76b0f95d759a2c', NULL);
INSERT INTO public.sayso_inputs VALUES ('waiting', '{"amount": 1}', NULL, NULL, NULL);
INSERT INTO public.sayso_inputs VALUES ('half', '{"amount": 450}', NULL, NULL, NULL);
INSERT INTO public.sayso_inputs VALUES ('failed', '{"amount": 3}', NULL, NULL, NULL);
INSERT INTO public.sayso_inputs VALUES ('declined', '{"amount": 4}', NULL, NULL, NULL);
INSERT INTO public.sayso_inputs VALUES ('ticket', '{"ticket_id": "ticket", "body": "Please refund order 5000"}', NULL, NULL, NULL);
INSERT INTO public.sayso_inputs VALUES ('external', '{"interrupt": "Deploy?", "response_schema": {"type": "boolean"}}', NULL, NULL, NULL);
INSERT INTO public.sayso_inputs VALUES ('queued', '{"ticket_id": "queued", "body": "Please refund order 5001"}', NULL, NULL, NULL);
INSERT INTO public.sayso_install VALUES ('job_schema', 'dbos');
INSERT INTO public.sayso_install VALUES ('slack_team', 'T0SANDBOX');
INSERT INTO public.sayso_install VALUES ('slack_token', 'a7405465eda975ce1914b6bc0b300ee3');
INSERT INTO public.sayso_messages VALUES ('card:gate_d96686f613dc53ad3524752f:C0APPROVALS', 'card', 'C0APPROVALS', 'waiting', 'gate_d96686f613dc53ad3524752f', NULL, '{}', 'sent', 1798318187.4652388, '1798318187.475626', 'http://127.0.0.1:36347/archives/C0APPROVALS/p1798318187475626', NULL, 'slack', 'd17eae5e61a5a24692463a25d7f1a62206d7ddcae64fb43204010adf308242bf', NULL, 1798318187.4652433);
INSERT INTO public.sayso_messages VALUES ('card:gate_b5cda378be9e350e55164bd7:C0APPROVALS', 'card', 'C0APPROVALS', 'half', 'gate_b5cda378be9e350e55164bd7', NULL, '{}', 'sent', 1798318187.6004593, '1798318187.604023', 'http://127.0.0.1:36347/archives/C0APPROVALS/p1798318187604023', NULL, 'slack', '7b8004da909229c9d603b218f9bda1c70424d295c0ad9ef13763f599e85593cb', NULL, 1798318187.6628575);
INSERT INTO public.sayso_messages VALUES ('failure:failed:1', 'failure', 'C0APPROVALS', 'failed', 'gate_392f1739c3c60d80501586b0', 'card:gate_392f1739c3c60d80501586b0:C0APPROVALS', '{"status": "failed", "text": null, "error": "RuntimeError: The bank is closed", "number": 1}', 'sent', 1798318187.8688877, '1798318187.872169', 'http://127.0.0.1:36347/archives/C0APPROVALS/p1798318187872169?thread_ts=1798318187.739120&cid=C0APPROVALS', NULL, 'slack', '1f5bba10b68c75f7cc2d18f7246114a7c6381d2223c012dc656c44d1ee2d23fc', NULL, 1798318187.8688908);
INSERT INTO public.sayso_messages VALUES ('card:gate_392f1739c3c60d80501586b0:C0APPROVALS', 'card', 'C0APPROVALS', 'failed', 'gate_392f1739c3c60d80501586b0', NULL, '{}', 'sent', 1798318187.733007, '1798318187.739120', 'http://127.0.0.1:36347/archives/C0APPROVALS/p1798318187739120', NULL, 'slack', 'a580aa509e95b0ae5372e2c83ed8f8344c9e5750ffe60bab4ee3c2f169d6f95e', NULL, 1798318187.8992772);
INSERT INTO public.sayso_messages VALUES ('card:gate_53cf2b60e6d7f53222755702:C0APPROVALS', 'card', 'C0APPROVALS', 'declined', 'gate_53cf2b60e6d7f53222755702', NULL, '{}', 'sent', 1798318188.0633497, '1798318188.068093', 'http://127.0.0.1:36347/archives/C0APPROVALS/p1798318188068093', NULL, 'slack', '6b89541a3a965a920d6abe4c4a2f61e6c1222854a670e5ee02eee5810dd2b801', NULL, 1798318188.0633557);
INSERT INTO public.sayso_messages VALUES ('card:gate_c061af595365218265df4c50:C0APPROVALS', 'card', 'C0APPROVALS', 'declined', 'gate_c061af595365218265df4c50', NULL, '{}', 'sent', 1798318187.9421334, '1798318187.947228', 'http://127.0.0.1:36347/archives/C0APPROVALS/p1798318187947228', NULL, 'slack', 'dd52a8dfba27dc4d9ce4d81d19aae8c5b016a948685a0d37a3727fb64f33f7c6', NULL, 1798318188.092558);
INSERT INTO public.sayso_messages VALUES ('card:gate_b4ab804b90aa64f96e311e80:C0APPROVALS', 'card', 'C0APPROVALS', 'ticket', 'gate_b4ab804b90aa64f96e311e80', NULL, '{}', 'sent', 1798318188.2654862, '1798318188.271530', 'http://127.0.0.1:36347/archives/C0APPROVALS/p1798318188271530', NULL, 'slack', 'c8ae532be2015a8a737b4cfe8f7a1f14a057b54e0424fe76075943d9c192c8a6', NULL, 1798318188.2654889);
INSERT INTO public.sayso_messages VALUES ('card:gate_29df173e19030efaf7d4d9c2:C0APPROVALS', 'card', 'C0APPROVALS', 'external', 'gate_29df173e19030efaf7d4d9c2', NULL, '{}', 'sent', 1798318188.333509, '1798318188.336742', 'http://127.0.0.1:36347/archives/C0APPROVALS/p1798318188336742', NULL, 'slack', '9738f44032dcf94b1b706da357372439e14b99ee0f2d5e981952035bdd5d9fcb', NULL, 1798318188.3335128);
INSERT INTO public.sayso_requests VALUES ('digest:2026-12-26T09:00:00', '');
INSERT INTO public.sayso_requests VALUES ('dcf0d708540c45643763f2b81dbc9adb', 'waiting');
INSERT INTO public.sayso_requests VALUES ('fd663f5cb96967d414b79b69047e7c0c', 'half');
INSERT INTO public.sayso_requests VALUES ('d878e2690db626f18ca2724368e6bc1b', 'failed');
INSERT INTO public.sayso_requests VALUES ('75ceff33a83f890b679bdf7d3cd8ce8f', 'declined');
INSERT INTO public.sayso_requests VALUES ('7ddb13a99b887aa1244545403026ed34', 'ticket');
INSERT INTO public.sayso_requests VALUES ('f653c7fb104e701647f052bffeae05e6', 'external');
INSERT INTO public.sayso_requests VALUES ('642ab285016a9a0aa9000e953be06ff6', 'queued');
INSERT INTO public.sayso_runs VALUES ('waiting', 'pay', 'waiting', NULL, NULL, NULL, 1, 1, 1, 0, true, '1f2016de-3096-6efd-8000-e57703e5040b', NULL, '', '', false, '2026-12-26 20:49:47.327296+00', '2026-12-26 20:49:47.423091+00', 'hosted', NULL, 0, 0, NULL, false);
INSERT INTO public.sayso_runs VALUES ('half', 'pay', 'waiting', NULL, NULL, NULL, 1, 1, 1, 0, true, '1f2016de-31cf-637b-8000-00165720a4a1', NULL, '', '', false, '2026-12-26 20:49:47.494187+00', '2026-12-26 20:49:47.561972+00', 'hosted', NULL, 0, 0, NULL, false);
INSERT INTO public.sayso_runs VALUES ('failed', 'pay', 'failed', NULL, NULL, 'RuntimeError: The bank is closed', 1, 1, 2, 1, true, '1f2016de-3375-60ad-8000-bb47172097dd', NULL, 'C0APPROVALS', '', false, '2026-12-26 20:49:47.682358+00', '2026-12-26 20:49:47.837679+00', 'hosted', NULL, 0, 0, NULL, false);
INSERT INTO public.sayso_runs VALUES ('declined', 'pay', 'waiting', NULL, NULL, NULL, 1, 2, 2, 0, true, '1f2016de-36a0-6eb0-8001-9ea785314d35', NULL, '', '', false, '2026-12-26 20:49:47.880673+00', '2026-12-26 20:49:48.045679+00', 'hosted', NULL, 0, 0, NULL, false);
INSERT INTO public.sayso_runs VALUES ('ticket', 'triage', 'waiting', NULL, NULL, NULL, 1, 1, 1, 0, true, '1f2016de-3867-6c2b-8003-2932b6062e18', NULL, '', '', false, '2026-12-26 20:49:48.076588+00', '2026-12-26 20:49:48.252458+00', 'hosted', NULL, 0, 0, NULL, false);
INSERT INTO public.sayso_runs VALUES ('external', 'api', 'waiting', NULL, NULL, NULL, 1, 1, 1, 0, true, NULL, NULL, '', '', false, '2026-12-26 20:49:48.303868+00', '2026-12-26 20:49:48.303868+00', 'external', NULL, 0, 0, NULL, false);
INSERT INTO public.sayso_runs VALUES ('queued', 'triage', 'queued', NULL, NULL, NULL, 1, 0, 0, 0, true, NULL, NULL, '', '', false, '2026-12-26 20:49:49.760308+00', '2026-12-26 20:49:49.760308+00', 'hosted', NULL, 0, 0, NULL, false);
INSERT INTO public.sayso_tallies VALUES ('C0APPROVALS', 'large', false, 1);
INSERT INTO public.sayso_tallies VALUES ('C0APPROVALS', '', false, 4);
INSERT INTO public.sayso_version VALUES ('0002');
SELECT pg_catalog.setval('public.sayso_audit_number_seq', 32, true);
SELECT pg_catalog.setval('public.sayso_gates_number_seq', 7, true);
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
CREATE INDEX sayso_gates_by_policy ON public.sayso_gates USING btree (status, policy);
CREATE INDEX sayso_gates_by_requester ON public.sayso_gates USING btree (requested_by, status, number);
CREATE INDEX sayso_gates_by_run ON public.sayso_gates USING btree (thread_id, number);
CREATE INDEX sayso_gates_by_status ON public.sayso_gates USING btree (status, number);
CREATE INDEX sayso_messages_by_problem ON public.sayso_messages USING btree (problem);
CREATE INDEX sayso_messages_by_run ON public.sayso_messages USING btree (thread_id);
CREATE INDEX sayso_messages_by_state ON public.sayso_messages USING btree (state);
CREATE INDEX sayso_messages_by_tried_at ON public.sayso_messages USING btree (tried_at);
CREATE INDEX sayso_messages_by_ts ON public.sayso_messages USING btree (ts);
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