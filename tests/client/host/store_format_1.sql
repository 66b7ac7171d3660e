-- A store of format 1. Every later release must open it, so never change this file.
PRAGMA application_id = 1095258184;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE actions (
        channel TEXT, seq INTEGER, action TEXT NOT NULL, PRIMARY KEY (channel, seq)
    ) WITHOUT ROWID;
INSERT INTO "actions" VALUES('ahp-chat:/619a7bfe-19f7-44ad-8bac-a03d6c5c3c2d',3,'{"turnId":"t1","type":"chat/turnStarted","startedAt":"2026-01-01T00:00:00.000Z","message":{"text":"tool","origin":{"kind":"user"}}}');
INSERT INTO "actions" VALUES('ahp-chat:/619a7bfe-19f7-44ad-8bac-a03d6c5c3c2d',6,'{"turnId":"t1","type":"chat/responsePart","part":{"kind":"markdown","id":"f8482fa5-d0ad-4827-9476-63c604d7a3cf","content":"One "}}');
INSERT INTO "actions" VALUES('ahp-chat:/619a7bfe-19f7-44ad-8bac-a03d6c5c3c2d',7,'{"turnId":"t1","type":"chat/delta","partId":"f8482fa5-d0ad-4827-9476-63c604d7a3cf","content":"two "}');
INSERT INTO "actions" VALUES('ahp-chat:/619a7bfe-19f7-44ad-8bac-a03d6c5c3c2d',8,'{"turnId":"t1","type":"chat/delta","partId":"f8482fa5-d0ad-4827-9476-63c604d7a3cf","content":"three"}');
INSERT INTO "actions" VALUES('ahp-chat:/619a7bfe-19f7-44ad-8bac-a03d6c5c3c2d',9,'{"turnId":"t1","toolCallId":"343de816-21b9-4fde-b484-6217e72ff754","type":"chat/toolCallStart","toolName":"remove","displayName":"remove"}');
INSERT INTO "actions" VALUES('ahp-chat:/619a7bfe-19f7-44ad-8bac-a03d6c5c3c2d',10,'{"turnId":"t1","toolCallId":"343de816-21b9-4fde-b484-6217e72ff754","type":"chat/toolCallReady","invocationMessage":"Run remove","toolInput":"{\"path\": \"build\"}","confirmationTitle":"remove"}');
INSERT INTO "actions" VALUES('ahp-chat:/619a7bfe-19f7-44ad-8bac-a03d6c5c3c2d',13,'{"turnId":"t1","toolCallId":"343de816-21b9-4fde-b484-6217e72ff754","type":"chat/toolCallConfirmed","approved":true,"confirmed":"user-action"}');
INSERT INTO "actions" VALUES('ahp-chat:/619a7bfe-19f7-44ad-8bac-a03d6c5c3c2d',16,'{"turnId":"t1","toolCallId":"343de816-21b9-4fde-b484-6217e72ff754","type":"chat/toolCallComplete","result":{"success":true,"pastTenseMessage":"Ran remove","content":[{"type":"text","text":"{\"removed\": 3}"}],"structuredContent":{"removed":3}}}');
INSERT INTO "actions" VALUES('ahp-chat:/619a7bfe-19f7-44ad-8bac-a03d6c5c3c2d',17,'{"type":"chat/inputRequested","request":{"id":"d0e3e397-bf25-4143-b919-d3928b1cc988","questions":[{"id":"answer","message":"Name?","kind":"text","required":true}]}}');
INSERT INTO "actions" VALUES('ahp-chat:/619a7bfe-19f7-44ad-8bac-a03d6c5c3c2d',20,'{"type":"chat/inputCompleted","requestId":"d0e3e397-bf25-4143-b919-d3928b1cc988","response":"accept","answers":{"answer":{"state":"submitted","value":{"kind":"text","value":"Ada"}}}}');
INSERT INTO "actions" VALUES('ahp-chat:/619a7bfe-19f7-44ad-8bac-a03d6c5c3c2d',23,'{"turnId":"t1","type":"chat/responsePart","part":{"kind":"markdown","id":"4cf6fa3a-4280-4f88-9950-c1a7785cb3ec","content":"Hello, Ada."}}');
INSERT INTO "actions" VALUES('ahp-chat:/619a7bfe-19f7-44ad-8bac-a03d6c5c3c2d',24,'{"turnId":"t1","type":"chat/usage","usage":{"inputTokens":2,"outputTokens":3}}');
INSERT INTO "actions" VALUES('ahp-chat:/619a7bfe-19f7-44ad-8bac-a03d6c5c3c2d',25,'{"turnId":"t1","duration":39,"type":"chat/turnComplete"}');
INSERT INTO "actions" VALUES('ahp-chat:/619a7bfe-19f7-44ad-8bac-a03d6c5c3c2d',27,'{"turnId":"t2","type":"chat/turnStarted","startedAt":"2026-01-01T00:00:00.000Z","message":{"text":"tool","origin":{"kind":"user"}}}');
INSERT INTO "actions" VALUES('ahp-chat:/619a7bfe-19f7-44ad-8bac-a03d6c5c3c2d',29,'{"turnId":"t2","type":"chat/responsePart","part":{"kind":"markdown","id":"0fd8be51-ca44-4ba2-8fa9-f2bcd23901ae","content":"One "}}');
INSERT INTO "actions" VALUES('ahp-chat:/619a7bfe-19f7-44ad-8bac-a03d6c5c3c2d',30,'{"turnId":"t2","type":"chat/delta","partId":"0fd8be51-ca44-4ba2-8fa9-f2bcd23901ae","content":"two "}');
INSERT INTO "actions" VALUES('ahp-chat:/619a7bfe-19f7-44ad-8bac-a03d6c5c3c2d',31,'{"turnId":"t2","type":"chat/delta","partId":"0fd8be51-ca44-4ba2-8fa9-f2bcd23901ae","content":"three"}');
INSERT INTO "actions" VALUES('ahp-chat:/619a7bfe-19f7-44ad-8bac-a03d6c5c3c2d',32,'{"turnId":"t2","toolCallId":"3211c197-52c9-4bfb-b220-721d2d5a4447","type":"chat/toolCallStart","toolName":"remove","displayName":"remove"}');
INSERT INTO "actions" VALUES('ahp-chat:/619a7bfe-19f7-44ad-8bac-a03d6c5c3c2d',33,'{"turnId":"t2","toolCallId":"3211c197-52c9-4bfb-b220-721d2d5a4447","type":"chat/toolCallReady","invocationMessage":"Run remove","toolInput":"{\"path\": \"build\"}","confirmationTitle":"remove"}');
INSERT INTO "actions" VALUES('ahp-session:/one',4,'{"type":"session/chatUpdated","chat":"ahp-chat:/619a7bfe-19f7-44ad-8bac-a03d6c5c3c2d","changes":{"status":8,"modifiedAt":"2026-01-01T00:00:00.000Z"}}');
INSERT INTO "actions" VALUES('ahp-session:/one',5,'{"type":"session/titleChanged","title":"tool"}');
INSERT INTO "actions" VALUES('ahp-session:/one',11,'{"type":"session/chatUpdated","chat":"ahp-chat:/619a7bfe-19f7-44ad-8bac-a03d6c5c3c2d","changes":{"status":24}}');
INSERT INTO "actions" VALUES('ahp-session:/one',12,'{"type":"session/inputNeededSet","request":{"id":"ahp-chat:/619a7bfe-19f7-44ad-8bac-a03d6c5c3c2d#343de816-21b9-4fde-b484-6217e72ff754","chat":"ahp-chat:/619a7bfe-19f7-44ad-8bac-a03d6c5c3c2d","kind":"toolConfirmation","turnId":"t1","toolCall":{"toolCallId":"343de816-21b9-4fde-b484-6217e72ff754","toolName":"remove","displayName":"remove","invocationMessage":"Run remove","status":"pending-confirmation","toolInput":"{\"path\": \"build\"}","confirmationTitle":"remove"}}}');
INSERT INTO "actions" VALUES('ahp-session:/one',14,'{"type":"session/chatUpdated","chat":"ahp-chat:/619a7bfe-19f7-44ad-8bac-a03d6c5c3c2d","changes":{"status":8}}');
INSERT INTO "actions" VALUES('ahp-session:/one',15,'{"type":"session/inputNeededRemoved","id":"ahp-chat:/619a7bfe-19f7-44ad-8bac-a03d6c5c3c2d#343de816-21b9-4fde-b484-6217e72ff754"}');
INSERT INTO "actions" VALUES('ahp-session:/one',18,'{"type":"session/chatUpdated","chat":"ahp-chat:/619a7bfe-19f7-44ad-8bac-a03d6c5c3c2d","changes":{"status":24}}');
INSERT INTO "actions" VALUES('ahp-session:/one',19,'{"type":"session/inputNeededSet","request":{"id":"ahp-chat:/619a7bfe-19f7-44ad-8bac-a03d6c5c3c2d#d0e3e397-bf25-4143-b919-d3928b1cc988","chat":"ahp-chat:/619a7bfe-19f7-44ad-8bac-a03d6c5c3c2d","kind":"chatInput","request":{"id":"d0e3e397-bf25-4143-b919-d3928b1cc988","questions":[{"id":"answer","message":"Name?","kind":"text","required":true}]}}}');
INSERT INTO "actions" VALUES('ahp-session:/one',21,'{"type":"session/chatUpdated","chat":"ahp-chat:/619a7bfe-19f7-44ad-8bac-a03d6c5c3c2d","changes":{"status":8}}');
INSERT INTO "actions" VALUES('ahp-session:/one',22,'{"type":"session/inputNeededRemoved","id":"ahp-chat:/619a7bfe-19f7-44ad-8bac-a03d6c5c3c2d#d0e3e397-bf25-4143-b919-d3928b1cc988"}');
INSERT INTO "actions" VALUES('ahp-session:/one',26,'{"type":"session/chatUpdated","chat":"ahp-chat:/619a7bfe-19f7-44ad-8bac-a03d6c5c3c2d","changes":{"status":1,"modifiedAt":"2026-01-01T00:00:00.039Z"}}');
INSERT INTO "actions" VALUES('ahp-session:/one',28,'{"type":"session/chatUpdated","chat":"ahp-chat:/619a7bfe-19f7-44ad-8bac-a03d6c5c3c2d","changes":{"status":8,"modifiedAt":"2026-01-01T00:00:00.000Z"}}');
INSERT INTO "actions" VALUES('ahp-session:/one',34,'{"type":"session/chatUpdated","chat":"ahp-chat:/619a7bfe-19f7-44ad-8bac-a03d6c5c3c2d","changes":{"status":24}}');
INSERT INTO "actions" VALUES('ahp-session:/one',35,'{"type":"session/inputNeededSet","request":{"id":"ahp-chat:/619a7bfe-19f7-44ad-8bac-a03d6c5c3c2d#3211c197-52c9-4bfb-b220-721d2d5a4447","chat":"ahp-chat:/619a7bfe-19f7-44ad-8bac-a03d6c5c3c2d","kind":"toolConfirmation","turnId":"t2","toolCall":{"toolCallId":"3211c197-52c9-4bfb-b220-721d2d5a4447","toolName":"remove","displayName":"remove","invocationMessage":"Run remove","status":"pending-confirmation","toolInput":"{\"path\": \"build\"}","confirmationTitle":"remove"}}}');
CREATE TABLE channels (uri TEXT PRIMARY KEY, kind TEXT NOT NULL, state TEXT NOT NULL);
INSERT INTO "channels" VALUES('ahp-session:/one','session','{"provider":"agent","title":"","status":1,"lifecycle":"ready","activeClients":[],"chats":[{"resource":"ahp-chat:/619a7bfe-19f7-44ad-8bac-a03d6c5c3c2d","title":"","status":1,"modifiedAt":"2026-12-31T22:14:49.239Z"}],"defaultChat":"ahp-chat:/619a7bfe-19f7-44ad-8bac-a03d6c5c3c2d"}');
INSERT INTO "channels" VALUES('ahp-chat:/619a7bfe-19f7-44ad-8bac-a03d6c5c3c2d','chat','{"resource":"ahp-chat:/619a7bfe-19f7-44ad-8bac-a03d6c5c3c2d","title":"","status":1,"modifiedAt":"2026-12-31T22:14:49.239Z","turns":[]}');
CREATE TABLE sequence (reserved INTEGER NOT NULL);
INSERT INTO "sequence" VALUES(10001);
CREATE TABLE sessions (
        uri TEXT PRIMARY KEY, created_at TEXT NOT NULL, modified_at TEXT NOT NULL
    );
INSERT INTO "sessions" VALUES('ahp-session:/one','2026-12-31T22:14:49.244Z','2026-12-31T22:14:49.309Z');
COMMIT;
